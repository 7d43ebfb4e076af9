import { expect } from 'vitest';
import { failed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import {
  alarm,
  ended,
  gives,
  heard,
  ID,
  NEXT_ID,
  refreshing,
  SPLIT,
  STACK,
  says,
  to,
  UNREADABLE,
  WATCHED,
} from './fixtures.js';

const REASON = 'Refresh could not be completed because one or more replacements were not successful.';

causeSuite('refresh-failed', {
  finds: {
    'the whole reason, and the versions': {
      account: refreshing(ended('Failed', -60, { StatusReason: REASON }), SPLIT),
      note: { severity: 'error', awsSaid: REASON },
      mail: 'at-once',
      check: says('1 instance runs version 1 of "shop" and 1 instance runs version 2', '"MinHealthyPercentage":90'),
    },
    "no command that would refresh to the group's old version": {
      account: refreshing(ended('Failed', -60, to(2))),
      check: (note) => expect(JSON.stringify(note.fixes)).not.toContain('start-instance-refresh'),
    },
    'a symptom of failed launches': {
      account: refreshing(ended('Failed'), {}, { Activities: [failed('Odd.', -100)] }),
      check: gives('unknown', 'refresh-failed'),
    },
    'an alarm that may have fired': {
      account: refreshing(ended('Failed', -60, { Preferences: WATCHED }), {}, alarm('OK', -10)),
      check: says('may have fired', 'describe-alarm-history'),
    },
    'an event that is ahead of the API': {
      account: refreshing({ StatusReason: 'Waiting for instances to warm up before continuing.' }),
      observed: heard(['failed', -1]),
      note: { awsSaid: undefined },
      check: gives('refresh-failed'),
    },
    'events alone, in any order': {
      account: UNREADABLE,
      observed: heard(['failed', -10], ['started', -5], ['failed', -10]),
      note: { basis: 'message-only', severity: 'error' },
    },
    'a warning while the next try runs': {
      account: refreshing([{ InstanceRefreshId: NEXT_ID }, ended('Failed', -200)]),
      note: { severity: 'warning', facts: { refreshId: ID } },
    },
    'an error again when that try is cancelled': {
      account: refreshing([ended('Cancelled', -10, { InstanceRefreshId: NEXT_ID }), ended('Failed', -400)]),
      note: { severity: 'error' },
    },
    'the reason, pasted': { message: REASON },
    'a refresh that ran out of time': {
      message: 'The instance refresh exceeded the maximum active replacement duration of 14 days.',
    },
  },
  silent: {
    'a failure that a later refresh fixed': {
      account: refreshing([ended('Successful', -10, { InstanceRefreshId: NEXT_ID }), ended('Failed', -400)]),
    },
    'a new deploy of a stack, an hour later': {
      account: refreshing([ended('Successful', -10, { InstanceRefreshId: NEXT_ID }), ended('Failed', -4000)], STACK),
    },
    'a late event of a fixed failure': {
      account: refreshing(ended('Successful', -10, { InstanceRefreshId: NEXT_ID })),
      observed: heard(['failed', -400]),
    },
    'a failure of two days ago': { account: refreshing(ended('Failed', -172_800)) },
    'a failure by an alarm': {
      account: refreshing(ended('Failed', -60, { Preferences: WATCHED }), {}, alarm('ALARM', -70)),
    },
    'a failed rollback, pasted': { message: 'EC2 Auto Scaling Instance Refresh Rollback Failed' },
  },
});
