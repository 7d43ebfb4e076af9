import { expect } from 'vitest';
import { group, hook, NOW } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

const raised = (fields = {}) => ({
  raised: { setting: 'gracePeriod', from: 60, to: 240, reason: 'Slow.', incident: 1, at: NOW, done: true, ...fields },
});
const withGrace = (HealthCheckGracePeriod) => ({ AutoScalingGroups: [group({ HealthCheckGracePeriod })] });

causeSuite('wait-raised', {
  finds: {
    'a raise, with the diff that keeps it': {
      account: withGrace(240),
      observed: raised(),
      codeOnly: true,
      note: { headline: 'asg-guardrail raised the grace period from 60 s to 240 s' },
      mail: 'once',
      check: (note) =>
        expect(note.fixes[0].snippet).toContain('- health_check_grace_period = 60\n+ health_check_grace_period = 240'),
    },
    'a raise that was made but never marked as done': {
      account: { LifecycleHooks: [hook({ HeartbeatTimeout: 240 })] },
      observed: raised({ setting: 'hookHeartbeat', of: 'prepare', done: false }),
      codeOnly: true,
      note: { facts: { hook: 'prepare', from: 60, to: 240 } },
    },
  },
  silent: {
    'a raise that was only planned': { account: withGrace(60), observed: raised({ done: false }) },
    "last week's raise": { account: withGrace(240), observed: raised({ at: NOW - 7 * 86_400_000 }) },
  },
});
