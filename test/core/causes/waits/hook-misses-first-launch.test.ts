import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { launchHook, written } from '../../timing/fixtures.js';

const SEPARATE = launchHook(1500, { separate: true });
const code = (tool, createsGroup, hooks = [SEPARATE], group = {}) => ({
  snapshot: written(tool, { deploy: { createsGroup }, hooks, group }),
});

causeSuite('hook-misses-first-launch', {
  finds: {
    'a new group in a plan, with the wait that the moved hook needs': {
      ...code('terraform', true),
      codeOnly: true,
      note: { severity: 'warning' },
      check({ fixes }, { notes }) {
        expect(notes).toHaveLength(1);
        expect(fixes).toMatchObject([{ changes: [{ setting: 'capacityWait', to: 1800 }] }]);
        expect(fixes[0].snippet).toContain('Delete the aws_autoscaling_lifecycle_hook');
        expect(fixes[0].snippet).toContain('+ initial_lifecycle_hook {');
        expect(fixes[0].snippet).toContain('heartbeat_timeout    = 1500');
      },
    },
    'a template, whose stack may exist': {
      ...code('cloudformation', undefined),
      note: { severity: 'info' },
      check: ({ fixes }) => expect(fixes[0].snippet).toContain('+ LifecycleHookSpecificationList:'),
    },
  },
  silent: {
    'a group that exists': code('terraform', false),
    'a hook inside the group': code('terraform', true, [launchHook(1500, { separate: false })]),
    'a hook both inside the group and beside it': code('terraform', true, [SEPARATE, launchHook(1500)]),
    'a terminating hook': code('terraform', true, [{ ...SEPARATE, transition: 'terminating' }]),
    'a group that starts empty': code('terraform', true, [SEPARATE], { min: 0 }),
  },
});
