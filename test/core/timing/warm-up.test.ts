import { describe, expect, it } from 'vitest';
import { observe } from '../../../core/diagnosis/observe.js';
import { known } from '../../../core/model/fact.js';
import { launchHistory, stallAfter } from '../../../core/timing/launch-history.js';
import { raiseOf } from '../../../core/timing/raise.js';
import { measuredWaits } from '../../../core/timing/recommend.js';
import { recentReplacements } from '../../../core/timing/replacements.js';
import { at, group, hook, instanceId, instances, NOW, refresh } from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';
import { abandoned, history, launchOf, looping, spread } from './fixtures.js';

async function snapshotOf(Activities, { warmup, hook: fields, ...keys } = {}) {
  const AutoScalingGroups = [group({ Instances: instances(2), DefaultInstanceWarmup: warmup })];
  return (await lookAt({ AutoScalingGroups, Activities, LifecycleHooks: [hook(fields)], ...keys })).snapshot;
}
const withFields = (activities, fields) => activities.map((one) => ({ ...one, ...fields }));
const waitOf = (snapshot, setting) => measuredWaits(snapshot, NOW).find((wait) => wait.setting === setting);
const FROM_POOL = { Description: 'Launching a new EC2 instance from warm pool: i-00000000000000900' };
const BY_POLICY = { Cause: 'a monitor alarm busy in state ALARM triggered policy grow changing the desired capacity' };

describe('a hook that nothing completes', () => {
  const hook = { HeartbeatTimeout: 300, DefaultResult: 'CONTINUE' };
  const near = history(spread(5, 340, 370));
  const InstanceRefreshes = [
    refresh({ Status: 'Successful', StartTime: at(-86_400), EndTime: at(-60), Preferences: { InstanceWarmup: 300 } }),
  ];

  it.each([
    ['launches as long as the hook', near, {}, true],
    ['launches as long as the hook and the warm-up', history(spread(5, 940, 970)), { warmup: 600 }, true],
    ['launches shorter than a warm-up that was set since', near, { warmup: 600 }, true],
    ['starts from a warm pool as long as the hook', [...withFields(near, FROM_POOL), launchOf(1, -90_000)], {}, true],
    ["the group's warm-up", near, { warmup: 300 }, false],
    ["a refresh's warm-up", near, { InstanceRefreshes }, false],
    ["a policy's unknown warm-up", withFields(near, BY_POLICY), {}, false],
  ])('%s', async (_name, activities, keys, expected) => {
    const { neverCompleted } = launchHistory(await snapshotOf(activities, { hook, ...keys }), NOW);
    expect(neverCompleted !== undefined).toBe(expected);
  });
});

describe('the tuner, after a timeout', () => {
  const slow = history(spread(12, 480, 590));
  const lost = abandoned(-900, 630);

  it.each([
    ['raises a hook whose work is slow', [lost, ...slow], {}, 1200],
    ['leaves one whose launches were warming up', [lost, ...slow], { warmup: 400 }, undefined],
    ["leaves CodeDeploy's", [lost, ...slow], { name: 'CodeDeploy-managed-shop' }, undefined],
    ['leaves one that timed out on the way out of a warm pool', [{ ...lost, ...FROM_POOL }, ...slow], {}, undefined],
  ])('%s', async (_name, activities, { warmup, name = 'prepare' }, to) => {
    const snapshot = await snapshotOf(activities, { warmup, hook: { HeartbeatTimeout: 600, LifecycleHookName: name } });
    expect(raiseOf(measuredWaits(snapshot, NOW), 7200)?.to).toBe(to);
  });
});

it("never shortens CodeDeploy's hook", async () => {
  const advised = async (LifecycleHookName) => {
    const snapshot = await snapshotOf(history(spread(20, 40, 60)), {
      hook: { HeartbeatTimeout: 600, LifecycleHookName },
    });
    return waitOf(snapshot, 'hookHeartbeat').recommended;
  };
  expect([await advised('CodeDeploy-managed-shop'), await advised('prepare')]).toEqual([600, 300]);
});

it('counts warm-up once in a refresh, and not at all in how long a hook may hold an instance', async () => {
  const snapshot = await snapshotOf(history(Array(12).fill(960)), { warmup: 900 });
  expect(waitOf(snapshot, 'refreshDuration').reason).toContain('60 s to launch and 900 s to warm up');
  expect(stallAfter(launchHistory(snapshot, NOW))).toBe(300);
});

it.each([
  [60, 300],
  [900, 900],
])('gives a refresh with a warm-up of %i s a checkpoint delay of %i s', async (InstanceWarmup, delay) => {
  const InstanceRefreshes = [refresh({ Preferences: { InstanceWarmup, CheckpointPercentages: [50, 100] } })];
  expect(waitOf(await snapshotOf([], { InstanceRefreshes }), 'checkpointDelay').recommended).toBe(delay);
});

it('times health from the start of the warm-up', async () => {
  const { snapshot } = await lookAt(
    looping({ fields: { DefaultInstanceWarmup: 200 }, Activities: [launchOf(1, -300, 240)] }),
  );
  const fresh = { ...snapshot, targetHealth: { shop: known([{ instanceId: instanceId(1), state: 'unhealthy' }]) } };
  expect(observe(fresh, NOW).health[0].inServiceAt).toBe(NOW - 260_000);
});

it('counts a replacement whose reason has no article', async () => {
  const { snapshot } = await lookAt(looping({ why: 'EBS volume health check failure' }));
  expect(recentReplacements(snapshot, NOW)).toHaveLength(4);
});
