import { mixed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { ended, gives, refreshing, rollback, to, version, written } from './fixtures.js';

const rolledBack = (desired) =>
  ended('RollbackSuccessful', -60, { ...desired, ...rollback('Unhealthy.'), Preferences: { AutoRollback: true } });

causeSuite('refresh-rollback-same-version', {
  finds: {
    'info before a Terraform deploy': { ...written({ autoRollback: true }), note: { severity: 'info' } },
    'an error once it has happened, ahead of the rollback': {
      account: refreshing(rolledBack(to(2)), version(2)),
      note: { severity: 'error', facts: { version: '2' } },
      check: gives('refresh-rollback-same-version', 'refresh-rolled-back'),
    },
    'a mixed policy that is the same too': {
      account: refreshing(rolledBack({ DesiredConfiguration: mixed(['m5.large']) }), mixed(['m5.large'])),
    },
  },
  silent: {
    'a rollback to the version before': { account: refreshing(rolledBack(to(2))) },
    'a refresh that changed only the types': {
      account: refreshing(rolledBack({ DesiredConfiguration: mixed(['c5.large']) }), mixed(['m5.large'])),
    },
    'a failure that nobody rolls back': { account: refreshing(ended('Failed', -60, to(2)), version(2)) },
    'a rollback that AWS would refuse': written({ autoRollback: true }, { ref: { version: '$Latest' } }),
    'auto-rollback off': written({}),
  },
});
