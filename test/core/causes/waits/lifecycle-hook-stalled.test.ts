import { expect } from 'vitest';
import { group, hook, instanceId, instances } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { heldGroup, heldLaunch, history, launchOf, oldTerraformTimeout, spread } from '../../timing/fixtures.js';

const held = (seconds, { earlier = [], ...keys } = {}) => ({
  account: {
    AutoScalingGroups: [heldGroup()],
    Activities: [heldLaunch(1, -seconds), ...history(earlier)],
    LifecycleHooks: [hook({ HeartbeatTimeout: 1800, DefaultResult: 'CONTINUE' })],
    ...keys,
  },
});
const said = (note) => note.evidence.join(' ');

causeSuite('lifecycle-hook-stalled', {
  finds: {
    'six minutes with no history, and says when the hook expires': {
      ...held(360),
      note: { severity: 'error', facts: { hook: 'prepare', instanceIds: [instanceId(1)] } },
      mail: 'at-once',
      check: (note) => {
        expect(said(note)).toContain('at about 10:24 UTC. Then the instance goes in service');
        expect(note.fixes[0].snippet).toContain(`--lifecycle-hook-name prepare --instance-id ${instanceId(1)}`);
      },
    },
    'far longer than a slow group needs': held(1500, { earlier: spread(20, 500, 700) }),
    'a hook that will terminate the instance': {
      ...held(360, { LifecycleHooks: [hook({ HeartbeatTimeout: 900 })] }),
      check: (note) => expect(said(note)).toContain('is terminated and replaced'),
    },
    'a hook that heartbeats keep open': {
      ...held(2400),
      check: (note) => expect(said(note)).toContain('something sends heartbeats'),
    },
    'two hooks, and blames neither': {
      ...held(360, { LifecycleHooks: [hook(), hook({ LifecycleHookName: 'register' })] }),
      note: { headline: 'a launch hook has held 1 instance for 6 min' },
    },
    'hooks that cannot be read': held(360, { LifecycleHooks: undefined }),
    "CodeDeploy's hook, and does not offer to complete it": {
      ...held(400, {
        LifecycleHooks: [hook({ LifecycleHookName: 'CodeDeploy-managed-automatic-launch-deployment-hook-a' })],
      }),
      check: (note) => expect(JSON.stringify(note.fixes)).not.toContain('complete-lifecycle-action'),
    },
    'a hook that nothing ever completes, once': {
      ...held(360, { earlier: [1835, 1840, 1832] }),
      note: {
        outlook: 'needs-change',
        headline: 'nothing completes launch hook "prepare", so each launch waits 30 min',
      },
      mail: 'once',
    },
    'the same between launches, as advice': {
      ...held(0, { AutoScalingGroups: [group({ Instances: instances(2) })], Activities: history([1835, 1840]) }),
      note: { severity: 'warning' },
      mail: 'advice',
    },
    "the activity inside Terraform's timeout": {
      message: oldTerraformTimeout(
        'at least 1 healthy instances in ASG, have 0',
        `Description: "Launching a new EC2 instance: ${instanceId(3)}", StatusCode: "MidLifecycleAction"`,
      ),
      note: { facts: { group: 'shop', instanceId: instanceId(3) } },
    },
  },
  silent: {
    'an ordinary scale-out': held(240),
    'an ordinary launch of a slow group': held(800, { earlier: spread(20, 500, 700) }),
    'a slow group with one launch behind it': held(800, { earlier: [700] }),
    'a launch that starts after now': held(-600),
    'an instance back from Standby': held(0, { Activities: [launchOf(1, -86_400)] }),
    'activities that cannot be read': held(900, { Activities: undefined }),
    'a group that is being deleted': held(900, { AutoScalingGroups: [heldGroup({ Status: 'Delete in progress' })] }),
    'slow work that sometimes runs into the timeout': held(100, { earlier: [1830, 1830, 1830, 1700, 1650] }),
    'a pasted termination': {
      message: `"Description": "Terminating EC2 instance: ${instanceId(3)}", "StatusCode": "MidLifecycleAction"`,
    },
  },
});
