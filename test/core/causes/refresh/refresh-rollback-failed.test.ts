import { causeSuite } from '../../../support/cause-suite.js';
import { ended, gives, heard, NEXT_ID, refreshing, rollback, SPLIT, STACK, says, to, UNREADABLE } from './fixtures.js';

causeSuite('refresh-rollback-failed', {
  finds: {
    "Auto Scaling's rollback": {
      account: refreshing(
        ended('RollbackFailed', -60, { StatusReason: 'It broke.', ...rollback('Unhealthy.') }),
        SPLIT,
      ),
      note: { severity: 'error', awsSaid: 'It broke.' },
      mail: 'at-once',
      check: gives('refresh-rollback-failed'),
    },
    'an error even if a person began it': {
      account: refreshing(ended('RollbackFailed', -60, rollback('Rollback triggered due to user request.'))),
      note: { severity: 'error' },
    },
    "a stack's second refresh": {
      account: refreshing([ended('Failed', -10, { InstanceRefreshId: NEXT_ID }), ended('Failed', -330, to(2))], STACK),
      check: says('continue-update-rollback --stack-name shop-stack'),
    },
    'the event alone': {
      account: UNREADABLE,
      observed: heard(['rollback-failed', -10]),
      note: { basis: 'message-only' },
    },
    'the event, pasted': { message: 'EC2 Auto Scaling Instance Refresh Rollback Failed' },
  },
  silent: {
    'two failures outside a stack': {
      account: refreshing([ended('Failed', -10, { InstanceRefreshId: NEXT_ID }), ended('Failed', -330)]),
    },
    'a rollback that worked': { account: refreshing(ended('RollbackSuccessful')) },
  },
});
