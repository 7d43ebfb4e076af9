import { expect } from 'vitest';
import {
  failed,
  group,
  instance,
  instanceId,
  instances,
  launched,
  NOW,
  refresh,
  tags,
} from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { misplaced, SHORTAGE } from '../../../support/stack.js';

const starting = (fields = {}) => [
  group({ Instances: [instance(1, { LifecycleState: 'Pending' }), instance(2)], ...fields }),
];
const open = (seconds) => launched(seconds, 0, { StatusCode: 'PreInService', EndTime: undefined });
const earlier = (seconds, took) =>
  launched(seconds, took, { Description: `Launching a new EC2 instance: ${instanceId(2)}` });
const terminated = (seconds, why) =>
  launched(seconds, 20, {
    Description: `Terminating EC2 instance: ${instanceId(9)}`,
    Cause: `an instance was taken out of service in response to ${why}`,
  });
const shortFor = (minutes, wanted = 2) => ({ shortfall: { since: NOW - minutes * 60_000, wanted } });
const oneOfTwo = [group({ Instances: instances(1) })];

causeSuite('group-short', {
  finds: {
    'a launch that hangs, from one look': {
      account: { AutoScalingGroups: starting(), Activities: [open(-1500)] },
      note: { severity: 'error', headline: 'short for 25 min, and no cause was found' },
      mail: 'at-once',
      check({ evidence }, { notChecked }) {
        expect(evidence).toContain(`${instanceId(1)} is in Pending.`);
        expect(notChecked).toContain('what happens inside the instances');
      },
    },
    'a lost instance that nothing replaces, from one look': {
      account: {
        AutoScalingGroups: oneOfTwo,
        Activities: [terminated(-1000, 'an EC2 instance status checks failure.')],
      },
    },
    'a group whose history cannot be read': { account: { Activities: undefined }, observed: shortFor(16) },
    'a group that can no longer be read': {
      account: { AutoScalingGroups: undefined },
      observed: shortFor(21),
      note: { basis: 'suspected' },
    },
    'a group whose only other note is advice': {
      account: misplaced({ Instances: instances(2, { LifecycleState: 'Pending' }) }, []),
      observed: shortFor(21),
    },
    'a slow group that has launched only a part of what it lacks': {
      account: {
        AutoScalingGroups: starting({ DesiredCapacity: 8 }),
        Activities: [open(-1300), earlier(-9000, 3600)],
      },
    },
    'a hang in time for a mail within half an hour, when launches take 24 minutes': {
      account: { AutoScalingGroups: starting(), Activities: [open(-1560), earlier(-9000, 1440)] },
    },
    'a hang, though one earlier launch hung too': {
      account: {
        AutoScalingGroups: starting(),
        Activities: [open(-1500), earlier(-9000, 4000), earlier(-20_000, 60), earlier(-30_000, 60)],
      },
    },
  },
  silent: {
    'a start of a quarter of an hour': { account: { AutoScalingGroups: starting(), Activities: [open(-900)] } },
    'a start that is as slow as ever': {
      account: { AutoScalingGroups: starting(), Activities: [open(-1900), earlier(-9000, 2000)] },
    },
    'a size that may have been raised a moment ago': {
      account: { AutoScalingGroups: oneOfTwo, Activities: [earlier(-9000, 40)] },
    },
    'a scale-out that has reached its earlier size': {
      account: { AutoScalingGroups: starting(), Activities: [open(-60)] },
      observed: shortFor(25, 1),
    },
    'a refresh that moves': {
      account: { AutoScalingGroups: starting(), InstanceRefreshes: [refresh({ PercentageComplete: 60 })] },
      observed: {
        ...shortFor(25),
        progress: { refreshId: refresh().InstanceRefreshId, percentage: 50, since: NOW - 9e5 },
      },
    },
    'a rolling update that moves': {
      account: {
        AutoScalingGroups: starting(),
        Activities: [open(-50), terminated(-60, 'a user request.'), earlier(-300, 200)],
      },
      observed: shortFor(25),
    },
    'a shortfall with a cause': { account: { Activities: [failed(SHORTAGE)] }, observed: shortFor(25) },
    'a shortfall whose cause is ignored': {
      account: {
        AutoScalingGroups: [group({ Tags: tags({ 'asg-guardrail:ignore': 'insufficient-capacity' }) })],
        Activities: [failed(SHORTAGE)],
      },
      observed: shortFor(25),
    },
  },
});
