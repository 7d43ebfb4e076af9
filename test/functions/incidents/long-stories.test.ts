import { describe, expect, it } from 'vitest';
import {
  at,
  event,
  failed,
  failureEvent,
  group,
  IMAGE,
  image,
  instance,
  instances,
  launched,
  refresh,
  TARGET_GROUP,
  TEMPLATE,
  tags,
  template,
} from '../../support/account.js';
import { misplaced, PLACEMENT, recovered, SHORTAGE, testStack } from '../../support/stack.js';

const HOUR = 3600;
const QUOTA = 'You have requested more vCPU capacity than your current vCPU limit of 4 allows for the instance bucket.';
const missing = (id) => `The image id '[${id}]' does not exist. Launching EC2 instance failed.`;
const full = (fields = {}) => [group({ Instances: instances(2), ...fields })];
const terminated = (seconds, Cause, id = 'i-00000000000000009') =>
  launched(seconds, 20, { Description: `Terminating EC2 instance: ${id}`, Cause });

async function failing(keys, config) {
  const stack = testStack(keys, config);
  await stack.send(failureEvent(keys.Activities[0]));
  return stack;
}

describe('a message that the facts contradict', () => {
  it('is taken as fixed, until another launch fails with it', async () => {
    const stack = await failing({ Activities: [failed(missing(IMAGE), 0)] });
    await stack.sweepUntil(600);
    expect(stack.kinds()).toEqual([]);
    stack.become({ Activities: [failed(missing(IMAGE), 610), failed(missing(IMAGE), 0)] });
    await stack.sweepUntil(HOUR);
    expect(stack.traffic.mails.map(({ attributes }) => attributes.causes)).toEqual([['ami-not-found']]);
    expect(stack.traffic.mails[0].body).toContain('The settings read from the account do not show this');
  });
});

describe('an old failure', () => {
  it('does not come back when the group is short for a routine replacement', async () => {
    const Activities = [terminated(100, 'a health check'), failed(QUOTA, -48 * HOUR)];
    const stack = testStack({ AutoScalingGroups: full({ Instances: instances(1) }), Activities });
    await stack.sweepUntil(600);
    expect(stack.kinds()).toEqual([]);
  });

  it('does not come back after the group was seen whole', async () => {
    const Activities = [failed(SHORTAGE, 0)];
    const stack = await failing({ AutoScalingGroups: full(), Activities });
    await stack.sweepUntil(HOUR);
    stack.become({ AutoScalingGroups: full({ DesiredCapacity: 3 }), Activities });
    await stack.sweepUntil(2 * HOUR);
    expect(stack.traffic.mails.map(({ attributes }) => attributes.causes)).toEqual([['group-short']]);
  });

  it('is not mailed when the fixed group is deleted', async () => {
    const stack = testStack({ AutoScalingGroups: [], Activities: [launched(-5 * HOUR), failed(QUOTA, -6 * HOUR)] });
    await stack.send(event('EC2 Instance Terminate Successful', 0));
    expect(stack.kinds()).toEqual([]);
  });

  it('is no lasting shortage while its retry spends a while in a hook', async () => {
    const booting = [instance(1), instance(2, { LifecycleState: 'Pending:Wait' })];
    const Activities = [failed(SHORTAGE, 0), launched(20, 0, { StatusCode: 'MidLifecycleAction', EndTime: undefined })];
    const stack = await failing({ AutoScalingGroups: full({ Instances: booting }), Activities });
    await stack.sweepUntil(540);
    expect(stack.traffic.mails.flatMap(({ attributes }) => attributes.causes)).not.toContain('insufficient-capacity');
  });
});

describe('a closing mail', () => {
  it('does not call a lowered size a recovery', async () => {
    const Activities = [failed(QUOTA, 0)];
    const stack = await failing({ AutoScalingGroups: full({ DesiredCapacity: 8 }), Activities });
    stack.become({ AutoScalingGroups: full(), Activities });
    await stack.sweepUntil(HOUR);
    expect(stack.subjects().slice(1)).toEqual(['shop no longer needs to launch']);
  });

  it('waits while the history that showed the fault cannot be read', async () => {
    const stack = await failing(misplaced());
    stack.become({ ...recovered(100), Activities: undefined });
    await stack.sweepUntil(HOUR);
    expect(stack.kinds()).toEqual(['opened']);
    stack.become(recovered(100));
    await stack.sweepUntil(2 * HOUR);
    expect(stack.kinds()).toEqual(['opened', 'closed']);
  });

  it('waits for healthy targets when the owner only turns the checks off', async () => {
    const check = 'an instance was taken out of service in response to an ELB system health check failure.';
    const loop = [1, 2, 3].flatMap((n) => {
      const id = `i-0000000000000010${n}`;
      return [
        terminated(-180 * n + 150, check, id),
        launched(-180 * n, 30, { Description: `Launching a new EC2 instance: ${id}` }),
      ];
    });
    const keys = (HealthCheckType, State) => ({
      AutoScalingGroups: full({ HealthCheckType, HealthCheckGracePeriod: 60, TargetGroupARNs: [TARGET_GROUP] }),
      Activities: loop,
      TargetHealthDescriptions: instances(2).map(({ InstanceId: Id }) => ({ Target: { Id }, TargetHealth: { State } })),
    });
    const stack = testStack(keys('ELB', 'unhealthy'));
    await stack.send(event('EC2 Instance Terminate Successful', 0));
    stack.become(keys('EC2', 'unhealthy'));
    await stack.sweepUntil(HOUR);
    expect(stack.kinds()).toEqual(['opened']);
    stack.become(keys('EC2', 'healthy'));
    await stack.sweepUntil(2 * HOUR);
    expect(stack.kinds()).toEqual(['opened', 'closed']);
  });
});

describe('a deploy to a missing image', () => {
  const [BAD, WORSE] = ['ami-0bad0bad0bad0bad1', 'ami-0bad0bad0bad0bad2'];
  const version = (VersionNumber, ImageId, seconds) =>
    template({ ImageId }, { VersionNumber, DefaultVersion: false, CreateTime: at(seconds) });
  const deploying = (fields = {}, keys = {}) => ({
    AutoScalingGroups: full(),
    LaunchTemplateVersions: [template(), version(2, BAD, -200), version(3, IMAGE, 2 * HOUR)],
    InstanceRefreshes: [
      refresh({ DesiredConfiguration: { LaunchTemplate: { ...TEMPLATE, Version: '2' } }, ...fields }),
    ],
    Activities: [failed(missing(BAD), 0)],
    ...keys,
  });
  const FAILED = { Status: 'Failed', EndTime: at(HOUR) };

  it('is not announced as recovered when it only grows old', async () => {
    const stack = await failing(deploying());
    await stack.sweepUntil(HOUR, 600);
    stack.become(deploying(FAILED));
    await stack.sweepUntil(30 * HOUR, 1800);
    expect(stack.kinds()).toEqual(['opened', 'reminder']);
    expect((await stack.records())[0].incident).toBeUndefined();
  });

  it('is not blamed in a reminder once the group has moved to a newer version', async () => {
    const stack = await failing(deploying());
    stack.become(deploying(FAILED, { AutoScalingGroups: full({ LaunchTemplate: { ...TEMPLATE, Version: '3' } }) }));
    stack.state.seconds = 3 * HOUR;
    await stack.sweepUntil(6 * HOUR, 1800);
    expect(stack.traffic.mails.slice(1).flatMap(({ attributes }) => attributes.causes)).not.toContain('ami-not-found');
  });

  it('gets one update when it starts to cost capacity', async () => {
    const stack = await failing(deploying());
    stack.become(deploying({}, { AutoScalingGroups: [group()] }));
    await stack.sweepUntil(1800);
    expect(stack.subjects().slice(1)).toEqual([expect.stringMatching(/^Update: shop has 0 of 2:/)]);
  });

  it('gets one update when the repair names another missing image', async () => {
    const latest = [group({ LaunchTemplate: { ...TEMPLATE, Version: '$Latest' } })];
    const keys = (Activities, ...versions) => ({
      AutoScalingGroups: latest,
      Images: [image()],
      Activities,
      LaunchTemplateVersions: versions,
    });
    const stack = await failing(keys([failed(missing(BAD), 0)], version(2, BAD, -200)));
    stack.become(
      keys([failed(missing(WORSE), 110), failed(missing(BAD), 0)], version(2, BAD, -200), version(3, WORSE, 100)),
    );
    await stack.sweepUntil(HOUR);
    expect(stack.subjects().slice(1)).toEqual([expect.stringContaining(WORSE)]);
  });
});

describe('a group that fails and recovers again and again', () => {
  it.each([
    ['fills up', (time) => recovered(time), 'shop has recovered and has 2 of 2 instances'],
    [
      'scales to zero',
      (time) => misplaced({ DesiredCapacity: 0 }, [failed(PLACEMENT, time - 600)]),
      'shop was scaled to zero',
    ],
  ])('and each time %s gets five mails, and a sixth after two calm hours', async (_name, calm, last) => {
    const stack = testStack();
    for (let time = 0; time < 6 * HOUR; time += 1800) {
      stack.become(misplaced({}, [failed(PLACEMENT, time)]));
      await stack.send(failureEvent(failed(PLACEMENT, time)));
      await stack.sweepUntil(time + 600);
      stack.become(calm(time + 600));
      await stack.sweepUntil(time + 1799);
    }
    expect(stack.kinds().filter((kind) => kind !== 'reminder')).toEqual([
      'opened',
      'closed',
      'opened',
      'closed',
      'opened',
    ]);
    await stack.sweepUntil(9 * HOUR);
    expect(stack.subjects().at(-1)).toBe(last);
  });
});

it('a group that opted out stays quiet after it is deleted', async () => {
  const stack = await failing(misplaced({ Tags: tags({ 'asg-guardrail:ignore': 'all' }) }));
  stack.become({ AutoScalingGroups: [] });
  await stack.send(failureEvent(failed(PLACEMENT, 300)));
  expect(stack.kinds()).toEqual([]);
});
