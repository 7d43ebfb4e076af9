import { failed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { ended, gives, heard, ID, NEXT_ID, refreshing, rollback, STACK, says, to, UNREADABLE } from './fixtures.js';

const BY_USER = 'Rollback triggered due to user request.';
const afterFailure = (second, seconds) =>
  refreshing([{ ...second, InstanceRefreshId: NEXT_ID }, ended('Failed', seconds, to(2))], STACK);

causeSuite('refresh-rolled-back', {
  finds: {
    'an automatic rollback, with its reason': {
      account: refreshing(
        ended('RollbackSuccessful', -60, { ...to(2), ...rollback('Replacements were not healthy.') }),
      ),
      note: { severity: 'error', awsSaid: 'Replacements were not healthy.' },
      mail: 'at-once',
      check: gives('refresh-rolled-back'),
    },
    'one on request, as one warning': {
      account: refreshing(ended('RollbackSuccessful', -60, rollback(BY_USER))),
      note: { severity: 'warning' },
      mail: 'once',
    },
    'one that only a person could have begun': {
      account: refreshing({ Preferences: { AutoRollback: false } }),
      observed: heard(['rollback-started', -1]),
      note: { severity: 'warning' },
    },
    "a stack's second refresh, before it starts": {
      account: afterFailure({ Status: 'Pending', StartTime: undefined }, -30),
      note: { facts: { refreshId: ID } },
      check: gives('refresh-rolled-back'),
    },
    'the success of that refresh, as a rollback': {
      account: afterFailure(ended('Successful', -10), -330),
      note: { severity: 'error' },
      check: says('Stack "shop-stack" rolled back', 'The deploy is undone'),
    },
    'the launch error behind it': {
      account: { ...afterFailure({}, -130), Activities: [failed('The image is gone.', -200)] },
      check: says('The last one said: The image is gone.'),
    },
    'a slow stack that goes back a version': { account: afterFailure(to(1), -1800) },
    'a stack that goes back to the template of its last good refresh': {
      account: refreshing(
        [
          { ...to(1), InstanceRefreshId: NEXT_ID },
          ended('Failed', -130, {
            DesiredConfiguration: { LaunchTemplate: { LaunchTemplateId: 'lt-0e0', Version: '1' } },
          }),
          ended('Successful', -9000, { ...to(1), InstanceRefreshId: 'earlier' }),
        ],
        STACK,
      ),
    },
    'events alone': {
      account: UNREADABLE,
      observed: heard(['rollback-succeeded', -10], ['failed', -300], ['rollback-started', -290]),
      note: { basis: 'message-only', headline: 'the refresh failed and was rolled back' },
    },
    'a lone event, which shows no failure': {
      account: UNREADABLE,
      observed: heard(['rollback-started', -10]),
      note: { headline: 'the refresh is being rolled back' },
    },
    'a request, pasted': { message: BY_USER, note: { severity: 'warning' } },
  },
  silent: {
    'a quick retry with a newer version': { account: afterFailure(ended('Successful', -10, to(3)), -330) },
    'a quick retry of the same version': { account: afterFailure(to(2), -130) },
    'a quick retry where neither names a configuration': {
      account: refreshing([{ InstanceRefreshId: NEXT_ID }, ended('Failed', -130)], STACK),
    },
    'a second refresh outside a stack': {
      account: refreshing([{ InstanceRefreshId: NEXT_ID }, ended('Failed', -130)]),
    },
    "a stack's next deploy": { account: afterFailure(to(3), -1800) },
    'a script that cancels and starts again': {
      account: refreshing([{ InstanceRefreshId: NEXT_ID }, ended('Cancelled', -130)], STACK),
    },
    'a rollback of two days ago': {
      account: refreshing(ended('RollbackSuccessful', -172_800, rollback(BY_USER, -172_900))),
    },
    "a stack's own status": { message: 'shop-stack UPDATE_ROLLBACK_IN_PROGRESS' },
  },
});
