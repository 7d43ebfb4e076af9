import { expect } from 'vitest';
import { instanceId } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { alarm, ended, gives, refreshing, rollback, SPLIT, STACK, says, to, WATCHED } from './fixtures.js';

const FAILED = ended('Failed', -60, { Preferences: WATCHED });
const FIRING = alarm('ALARM', -70);

causeSuite('refresh-alarm-triggered', {
  finds: {
    'the alarm, and that nobody rolls back': {
      account: refreshing(FAILED, SPLIT, FIRING),
      note: { severity: 'error', basis: 'confirmed', facts: { alarms: ['errors'] } },
      mail: 'at-once',
      check: (note, diagnosis) => {
        says('There is no automatic rollback', '1 instance runs version 2', 'start-instance-refresh')(note);
        gives('refresh-alarm-triggered')(note, diagnosis);
      },
    },
    'the stack that rolls back': {
      account: refreshing(FAILED, STACK, FIRING),
      check: (note) => {
        says('stack "shop-stack"', 'second refresh')(note);
        expect(JSON.stringify(note)).not.toMatch(/(rollback|start)-?instance-?refresh/i);
      },
    },
    'the root of an automatic rollback': {
      account: refreshing(
        {
          Status: 'RollbackInProgress',
          ...to(2),
          ...rollback(undefined, -60),
          Preferences: { ...WATCHED, AutoRollback: true },
        },
        {},
        FIRING,
      ),
      check: gives('refresh-alarm-triggered', 'refresh-rolled-back'),
    },
    'an alarm that AWS has yet to act on': {
      account: refreshing({ Preferences: WATCHED }, {}, FIRING),
      check: gives('refresh-alarm-triggered'),
    },
    'an alarm that is OK again, when the reason blames it': {
      account: refreshing({ ...FAILED, StatusReason: 'An alarm went off.' }, {}, alarm('OK', -5)),
      note: { facts: { alarms: ['errors'] } },
    },
    'a suspect when the reason is about an instance': {
      account: refreshing(
        { ...FAILED, StatusReason: `Refresh could not be completed. For example: ${instanceId(2)} is unhealthy.` },
        {},
        FIRING,
      ),
      note: { basis: 'suspected' },
    },
    'a reason, pasted': { message: 'Instance refresh failed because CloudWatch alarm errors is in ALARM state.' },
    'an alarm named before the refresh': {
      message: 'A CloudWatch alarm specified for the instance refresh is in ALARM state.',
    },
  },
  silent: {
    'a refusal that a script calls a failure': {
      message: 'Instance refresh failed: A CloudWatch monitor is in alarm. The instance refresh cannot start.',
    },
    'an alarm that fired well after the failure': {
      account: refreshing({ ...FAILED, ...ended('Failed', -3000) }, {}, FIRING),
    },
    'an alarm that cannot be read': { account: refreshing(FAILED) },
    'an alarm after a success': { account: refreshing({ ...FAILED, Status: 'Successful' }, {}, FIRING) },
    'a rollback that a person asked for': {
      account: refreshing(
        { ...FAILED, Status: 'RollbackSuccessful', ...rollback('Rollback triggered due to user request.', -60) },
        {},
        FIRING,
      ),
    },
    'a refusal to start': { message: 'A CloudWatch monitor is in alarm. The instance refresh cannot start.' },
  },
});
