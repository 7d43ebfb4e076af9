import { describe, expect, it } from 'vitest';
import { tuneBatch } from '../../../functions/workflows/tune-batch.js';
import { failed, failureEvent, group, hook, launched, refresh, tags } from '../../support/account.js';
import { misplaced, testStack } from '../../support/stack.js';

const TIMED_OUT =
  "Instance failed to complete user's Lifecycle Action: Lifecycle Action with token 1 was abandoned: Heartbeat Timeout";
const lost = () => failed(TIMED_OUT, -310, { StatusCode: 'Cancelled', EndTime: failed('', 0).EndTime });

/** A group whose launches take nearly as long as its 300 s hook allows, and whose last one ran out of time. */
const slow = (tag, keys = {}) => ({
  AutoScalingGroups: [group({ Tags: tags(tag ? { 'asg-guardrail:tune': tag } : {}) })],
  LifecycleHooks: [hook()],
  Activities: [lost(), ...Array.from({ length: 24 }, (_, i) => launched(-3600 * (i + 1), 270 + i))],
  ...keys,
});

function tuningStack(keys, config) {
  const stack = testStack(keys, config);
  const writes = [];
  const parameters = {};
  const tuner = {
    putParameter: async (name, value) => Object.assign(parameters, { [name]: value }),
    setGracePeriod: async (...args) => writes.push(args),
    async setHeartbeat(name, hookName, seconds) {
      writes.push([name, hookName, seconds]);
      stack.state.answers.LifecycleHooks = [hook({ HeartbeatTimeout: seconds })];
    },
  };
  const tune = async (bodies = stack.traffic.tunings.splice(0)) =>
    (await tuneBatch({ ...stack.services, tuner }, bodies)).map(({ status }) => status);
  const fail = () => stack.send(failureEvent(stack.state.answers.Activities[0]));
  return { ...stack, writes, parameters, tuner, tune, fail };
}

describe('tuning', () => {
  it.each([
    ['off', 'apply', false, false],
    ['publish', undefined, false, false],
    ['apply', undefined, false, false],
    ['apply', 'Apply', false, false],
    ['publish', 'apply', true, false],
    ['apply', 'publish', true, false],
    ['apply', 'apply', true, true],
  ])('with the option %s and the tag %s: publishes %s, raises %s', async (tuning, tag, publishes, raises) => {
    const stack = tuningStack(slow(tag), { tuning });
    await stack.fail();
    await stack.tune();
    expect([Object.keys(stack.parameters).length > 0, stack.writes.length > 0]).toEqual([publishes, raises]);
  });
});

describe('publish', () => {
  it("writes each wait in its tool's unit, and again only when it changes", async () => {
    const stack = tuningStack(slow('publish'), { tuning: 'publish' });
    await stack.fail();
    await stack.tune();
    expect(stack.parameters).toMatchObject({
      '/asg-guardrail/shop/wait_for_capacity_timeout': expect.stringMatching(/^\d+m$/),
      '/asg-guardrail/shop/signal_timeout': expect.stringMatching(/^PT\d+M$/),
      '/asg-guardrail/shop/heartbeat_timeout': '600',
    });
    await stack.sweepUntil(600);
    expect(stack.traffic.tunings).toEqual([]);
  });

  describe('under a key', () => {
    const KEYED = '/asg-guardrail/by-key/front/wait_for_capacity_timeout';
    const keyed = (key) => [group({ Tags: tags({ 'asg-guardrail:tune': 'publish', 'asg-guardrail:tune-key': key }) })];
    const launches = (count, seconds) => Array.from({ length: count }, (_, i) => launched(-3600 * (i + 1), seconds));

    it.each([
      [0, 0, false],
      [9, 500, false],
      [10, 500, true],
      [1, 700, true],
    ])('%i launches of %i s replace what an earlier group left: %s', async (count, seconds, replaces) => {
      const answers = { AutoScalingGroups: keyed('front'), Activities: launches(count, seconds) };
      const stack = tuningStack(answers, { tuning: 'publish' });
      stack.parameters[KEYED] = '99m';
      await stack.sweepUntil(600);
      await stack.tune();
      const own = stack.parameters['/asg-guardrail/shop/wait_for_capacity_timeout'];
      expect(own).toMatch(/^\d+m$/);
      expect(stack.parameters[KEYED]).toBe(replaces ? own : '99m');
    });

    it('publishes the same waits again when the tag is added, and only once', async () => {
      const stack = tuningStack(slow('publish'), { tuning: 'publish' });
      await stack.fail();
      await stack.tune();
      stack.state.answers.AutoScalingGroups = keyed('front');
      await stack.sweepUntil(600);
      await stack.tune();
      expect(stack.parameters[KEYED]).toBe(stack.parameters['/asg-guardrail/shop/wait_for_capacity_timeout']);
      await stack.sweepUntil(1200);
      expect(stack.traffic.tunings).toEqual([]);
    });

    it('takes no key that the group does not carry', async () => {
      const stack = tuningStack({ AutoScalingGroups: keyed('back') }, { tuning: 'publish' });
      await stack.tune([JSON.stringify({ group: 'shop', key: 'front', parameters: { pause_time: 'PT1M' } })]);
      expect(Object.keys(stack.parameters)).toEqual(['/asg-guardrail/shop/pause_time']);
    });
  });

  it('puts a name that SSM refuses under its SHA-256', async () => {
    const stack = tuningStack(
      { AutoScalingGroups: [group({ AutoScalingGroupName: 'a b', Tags: tags({ 'asg-guardrail:tune': 'publish' }) })] },
      { tuning: 'publish' },
    );
    await stack.sweepUntil(120);
    await stack.tune();
    expect(Object.keys(stack.parameters)).toContain(
      '/asg-guardrail/c8687a08aa5d6ed2044328fa6a697ab8e96dc34291e8c2034ae8c38e6fcc6d65/wait_for_capacity_timeout',
    );
  });

  it.each([
    ['launches fail for a lasting cause', misplaced({ Tags: tags({ 'asg-guardrail:tune': 'publish' }) })],
    ['the history cannot be read', slow('publish', { Activities: undefined })],
  ])('leaves the last values alone when %s', async (_name, keys) => {
    const stack = tuningStack(keys, { tuning: 'publish' });
    await stack.sweepUntil(120);
    expect(stack.traffic.tunings).toEqual([]);
  });
});

describe('apply', () => {
  it('raises once an incident, and mails the old value, the new one and the diff', async () => {
    const stack = tuningStack(slow('apply'), { tuning: 'apply' });
    await stack.fail();
    const [request] = stack.traffic.tunings;
    await stack.tune([request, request]);
    // A deploy puts the old value back.
    stack.state.answers.LifecycleHooks = [hook()];
    await stack.sweepUntil(1200);
    await stack.tune([request, ...stack.traffic.tunings]);
    expect(stack.writes).toEqual([['shop', 'prepare', 600]]);
    const mails = stack.traffic.mails.filter(({ attributes }) => attributes.causes.includes('wait-raised'));
    expect(mails).toHaveLength(1);
    expect(mails[0].body).toContain('raised the heartbeat timeout of hook "prepare" from 300 s to 600 s');
    expect(mails[0].body).toMatch(/- heartbeat_timeout = 300\n {2}\+ heartbeat_timeout = 600/);
  });

  it.each([
    [450, [['shop', 'prepare', 450]]],
    [300, []],
  ])('stays under a cap of %i s', async (tuningCapSeconds, writes) => {
    const stack = tuningStack(slow('apply'), { tuning: 'apply', tuningCapSeconds });
    await stack.fail();
    await stack.tune();
    expect(stack.writes).toEqual(writes);
  });

  it('raises nothing when no launch shows that more time would help', async () => {
    const stack = tuningStack(slow('apply', { Activities: [lost()] }), { tuning: 'apply' });
    await stack.fail();
    await stack.tune();
    expect(stack.writes).toEqual([]);
  });

  it.each([
    ['a refresh has started', { InstanceRefreshes: [refresh()] }],
    ['the refreshes cannot be read', { InstanceRefreshes: undefined }],
    ['the tag is gone', { AutoScalingGroups: [group()] }],
    ['someone has changed the value', { LifecycleHooks: [hook({ HeartbeatTimeout: 900 })] }],
    ['the hook is gone', { LifecycleHooks: [] }],
    ['the group is gone', { AutoScalingGroups: [] }],
  ])('reads again, and writes nothing if by then %s', async (_name, keys) => {
    const stack = tuningStack(slow('apply'), { tuning: 'apply' });
    await stack.fail();
    stack.become(slow('apply', keys));
    expect(await stack.tune()).toEqual(['fulfilled']);
    expect(stack.writes).toEqual([]);
    expect((await stack.records())[0].observed.raised).toBeUndefined();
  });

  it('still mails a raise when the Lambda dies just after the write', async () => {
    const stack = tuningStack(slow('apply'), { tuning: 'apply' });
    const { setHeartbeat } = stack.tuner;
    stack.tuner.setHeartbeat = (...args) => setHeartbeat(...args).then(() => Promise.reject(new Error('died')));
    await stack.fail();
    expect(await stack.tune()).toEqual(['rejected']);
    await stack.sweepUntil(600);
    expect(stack.traffic.mails.filter(({ attributes }) => attributes.causes.includes('wait-raised'))).toHaveLength(1);
  });

  it('fails a malformed request by itself', async () => {
    const stack = tuningStack(slow('apply'), { tuning: 'apply' });
    await stack.fail();
    const escaping = JSON.stringify({ group: 'shop', parameters: { '../other': '1' } });
    expect(await stack.tune(['?', escaping, ...stack.traffic.tunings])).toEqual(['rejected', 'rejected', 'fulfilled']);
  });
});
