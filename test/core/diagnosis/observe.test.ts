import { expect, it } from 'vitest';
import { group, instance, NOW, refresh, tags } from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';
import { answering, BALANCED, launchOf, refusing, target, watched } from '../timing/fixtures.js';

async function healthAfter(TargetHealthDescriptions, { health = [], launch = launchOf(1, -130) } = {}) {
  const AutoScalingGroups = [
    group({ ...BALANCED, Instances: [instance(1)], Tags: tags({ 'asg-guardrail:tune': 'publish' }) }),
  ];
  const { snapshot } = await lookAt(
    { AutoScalingGroups, Activities: [launch], TargetHealthDescriptions },
    { observed: { health } },
  );
  return snapshot.observed.health;
}

it('bounds the time to healthy from both sides, and then leaves it', async () => {
  expect(await healthAfter([refusing(1)])).toEqual([watched(1, 100, 100)]);
  expect(await healthAfter([target(1, 'healthy')], { health: [watched(1, 100, 20)] })).toEqual([
    watched(1, 100, 20, 100),
  ]);
  expect(await healthAfter([refusing(1)], { health: [watched(1, 100, 20, 50)] })).toEqual([watched(1, 100, 20, 50)]);
});

it('tells an application that answers from one that is starting', async () => {
  expect(await healthAfter([answering(1, 404)])).toEqual([watched(1, 100, 100, undefined, { answered: true })]);
  expect(await healthAfter([answering(1, 503)])).toEqual([watched(1, 100, 100)]);
});

it('takes no sample of an old instance, or when target health cannot be read', async () => {
  expect(await healthAfter([refusing(1)], { launch: launchOf(1, -86_400) })).toEqual([]);
  expect(await healthAfter(undefined)).toEqual([]);
});

it('samples an instance whose launch is still open for warm-up', async () => {
  const launch = launchOf(1, -60, 0, { StatusCode: 'WaitingForInstanceWarmup', EndTime: undefined });
  expect(await healthAfter([refusing(1)], { launch })).toEqual([watched(1, 0, 0)]);
});

it("keeps the time of a refresh's last move", async () => {
  const progress = { refreshId: refresh().InstanceRefreshId, percentage: 50, since: NOW - 600_000 };
  const sinceAt = async (PercentageComplete) =>
    (await lookAt({ InstanceRefreshes: [refresh({ PercentageComplete })] }, { observed: { progress } })).snapshot
      .observed.progress.since;
  expect([await sinceAt(50), await sinceAt(75)]).toEqual([progress.since, NOW]);
});
