import { describe, expect, it } from 'vitest';
import { recommendWaits } from '../../../core/diagnosis/waits.js';
import { summarise } from '../../../core/timing/statistics.js';
import { at, failed, group, hook, instances, NOW, refresh, template } from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';
import { abandoned, answering, BALANCED, history, launchOf, looping, spread, target, watched } from './fixtures.js';

async function waitsOf(keys, options) {
  const { snapshot, diagnosis } = await lookAt(
    { AutoScalingGroups: [group({ Instances: instances(2) })], ...keys },
    options,
  );
  return Object.fromEntries(recommendWaits(snapshot, NOW, diagnosis.notes).map((wait) => [wait.setting, wait]));
}
const hooked = (HeartbeatTimeout, Activities, DefaultResult = 'ABANDON') => ({
  LifecycleHooks: [hook({ HeartbeatTimeout, DefaultResult })],
  Activities,
});
const balanced = (fields = {}) => ({ AutoScalingGroups: [group({ ...BALANCED, Instances: instances(2), ...fields })] });
const healthyWithin = (times) => ({
  observed: { health: times.map((by, i) => watched(100 + i, 86_400 + i, undefined, by)) },
});

it('takes percentiles by nearest rank', () => {
  expect(summarise(spread(20, 10, 200).reverse())).toEqual({ count: 20, median: 100, p95: 190, max: 200 });
});

describe('the capacity wait', () => {
  it.each([
    ['shorter than the default for fast launches', { Activities: history(spread(40, 35, 50)) }, 120],
    ['five times the median while the history is short', { Activities: history(spread(30, 35, 50)) }, 240],
    ['longer for slow ones', { Activities: history(spread(30, 600, 800)) }, 1440],
    ['no longer than the hook lets a launch last', hooked(900, history(spread(10, 400, 600))), 1200],
    ['the default with few launches and no hook', { Activities: history([40, 45]) }, 600],
    ['the hook and a boot with few launches', hooked(1500, history([40])), 1800],
    ['twice the slowest of a few slow launches', { Activities: history([900]) }, 1800],
    [
      'the whole hook when launches sometimes time out',
      hooked(900, history([930, ...spread(20, 40, 60)]), 'CONTINUE'),
      1200,
    ],
    ['longer by the start-up behind a load balancer', { ...balanced(), Activities: history(spread(40, 35, 50)) }, 420],
  ])('is %s', async (_name, keys, seconds) => {
    expect((await waitsOf(keys)).capacityWait).toMatchObject({
      current: null,
      recommended: seconds,
      change: { to: seconds },
    });
  });

  it('says when the launches are too few', async () => {
    expect((await waitsOf({ Activities: history([40, 45]) })).capacityWait).toMatchObject({
      samples: 2,
      reason: expect.stringContaining('Too few'),
    });
  });

  it('measures only finished cold launches of this group', async () => {
    const Activities = [
      launchOf(1, -10, 60),
      launchOf(2, -500, -1),
      launchOf(3, -600, 5, { Description: 'Launching a new EC2 instance from warm pool: i-00000000000000003' }),
      launchOf(4, -700, 50),
      launchOf(5, -91 * 86_400, 50),
    ];
    expect((await waitsOf({ Activities })).capacityWait.samples).toBe(1);
  });
});

it("edits only the waits of the group's own tool, within CloudFormation's limit", async () => {
  const waits = await waitsOf(hooked(7200, []), { dialect: 'cloudformation' });
  expect(waits.capacityWait.change).toBeUndefined();
  expect([waits.signalTimeout.change.to, waits.pauseTime.change.to]).toEqual([7800, 3600]);
});

describe('the hook heartbeat', () => {
  it.each([
    [
      'doubles when slow launches are lost',
      hooked(600, [abandoned(-900, 640), ...history([560, 590, 520])]),
      1200,
      true,
    ],
    [
      'stays when the lost launches were stuck',
      hooked(600, [launchOf(1, -60), abandoned(-3000, 640), ...history(spread(20, 50, 70))]),
      600,
      false,
    ],
    [
      'is not raised again for a loss under the old value',
      hooked(1200, [launchOf(1, -60), abandoned(-3000, 640), ...history([560, 590])]),
      1200,
      false,
    ],
    ['grows when launches come close', hooked(600, history(spread(20, 400, 550))), 1140, false],
    ['shrinks when launches are fast', hooked(3600, history(spread(20, 50, 70))), 300, false],
    ['stays when something sends heartbeats', hooked(300, history(spread(20, 700, 900))), 300, false],
  ])('%s', async (_name, keys, recommended, wouldHaveSaved) => {
    expect((await waitsOf(keys)).hookHeartbeat).toMatchObject({ recommended, wouldHaveSaved });
  });

  it('raises nothing when every launch lasts as long as the hook', async () => {
    const waits = await waitsOf(hooked(900, history(spread(20, 925, 950)), 'CONTINUE'));
    for (const setting of ['capacityWait', 'signalTimeout', 'pauseTime', 'hookHeartbeat'])
      expect(waits[setting]).toMatchObject({
        recommended: null,
        reason: expect.stringContaining('nothing completes it'),
      });
  });
});

describe('the grace period and warm-up', () => {
  it('shrink to the measured time to healthy', async () => {
    const waits = await waitsOf(balanced({ HealthCheckGracePeriod: 1500 }), healthyWithin(spread(12, 90, 200)));
    expect(waits.gracePeriod).toMatchObject({ recommended: 300, samples: 12, wouldHaveSaved: false });
    expect(waits.instanceWarmup.change).toEqual({ setting: 'instanceWarmup', from: null, to: 240 });
  });

  it('ignore an instance that was first looked at long after it started', async () => {
    const { gracePeriod } = await waitsOf(balanced(), healthyWithin(spread(12, 2000, 3000)));
    expect(gracePeriod).toMatchObject({ recommended: 60, samples: 0 });
    expect(gracePeriod.change).toBeUndefined();
  });

  it.each([
    [140, true],
    [40, false],
  ])(
    'an instance last seen failing at %i s proves that time would have saved others: %s',
    async (failing, wouldHaveSaved) => {
      const account = looping({ age: 260, TargetHealthDescriptions: [target(1, 'healthy')] });
      const { gracePeriod } = await waitsOf(account, { observed: { health: [watched(1, 260, failing)] } });
      expect(gracePeriod).toMatchObject({ recommended: 420, wouldHaveSaved });
    },
  );
});

describe('refreshes', () => {
  const withRefresh = (Preferences) =>
    waitsOf({
      AutoScalingGroups: [group({ DesiredCapacity: 8, Instances: instances(8) })],
      Activities: history(spread(11, 100, 140)),
      InstanceRefreshes: [refresh({ Status: 'Successful', StartTime: at(-9000), EndTime: at(-4000), Preferences })],
    });

  it('adds up batches, pauses and baking, and cuts the default hour', async () => {
    const waits = await withRefresh({ MinHealthyPercentage: 75, CheckpointPercentages: [50, 100], BakeTime: 600 });
    expect(waits.refreshDuration).toMatchObject({ current: 5000, recommended: 4 * (120 + 60) + 3600 + 600 });
    expect(waits.checkpointDelay.change).toMatchObject({ from: 3600, to: 300 });
  });

  it('keeps a delay that someone chose', async () => {
    const { checkpointDelay } = await withRefresh({ CheckpointPercentages: [50, 100], CheckpointDelay: 900 });
    expect([checkpointDelay.recommended, checkpointDelay.change]).toEqual([900, undefined]);
  });
});

it.each([
  [
    'placement-group-type-unsupported',
    {
      AutoScalingGroups: [group({ PlacementGroup: 'near' })],
      PlacementGroups: [{ GroupName: 'near', Strategy: 'cluster' }],
      LaunchTemplateVersions: [template({ InstanceType: 't2.micro' })],
      Activities: [
        failed("Placement groups may not be used with instances of type 't2.micro'."),
        ...history(spread(20, 600, 800)),
      ],
    },
  ],
  ['instances-never-healthy', looping({ TargetHealthDescriptions: [answering(1, 404)] })],
])('recommends no wait for %s, and names it', async (cause, keys) => {
  const waits = Object.values(await waitsOf(keys));
  expect(waits).toHaveLength(7);
  for (const { recommended, change, reason } of waits)
    expect([recommended, change, reason]).toEqual([null, undefined, expect.stringContaining(cause)]);
});
