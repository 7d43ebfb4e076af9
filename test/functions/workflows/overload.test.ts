import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { accountOf } from '../../../account/account.js';
import { embeddedAccount } from '../../../account/saved.js';
import { localStack } from '../../../cli/replay/local-stack.js';
import { readGroups } from '../../../functions/aws/store.js';
import { queueHandler } from '../../../functions/handlers/create-handlers.js';
import { examineBatch } from '../../../functions/workflows/examine-batch.js';
import {
  ACCOUNT,
  answers,
  event,
  failed,
  failureEvent,
  group,
  instances,
  NOW,
  REGION,
  tags,
} from '../../support/account.js';

const MESSAGE = "The placement group 'gone' is unknown. Launching EC2 instance failed.";
const never = () => new Promise(() => {});
const namesOf = (count) => Array.from({ length: count }, (_, i) => `g${String(i).padStart(3, '0')}`);
const failure = (AutoScalingGroupName) => JSON.stringify(failureEvent(failed(MESSAGE, 0, { AutoScalingGroupName })));
const groupOf = (body) => JSON.parse(body).detail.AutoScalingGroupName;

beforeEach(() => void vi.useFakeTimers({ now: NOW }));
afterEach(() => void vi.useRealTimers());

async function timed(work) {
  const start = Date.now();
  const done = work.then((result) => ({ result, seconds: (Date.now() - start) / 1000 }));
  done.catch(() => {});
  await vi.runAllTimersAsync();
  return done;
}

/** The real handlers on fake timers, over groups whose placement group has been deleted. */
function busyStack(names, config = {}, fields = {}) {
  const state = { hangs: [], reads: [], groups: [] };
  const rest = answers({ Activities: [], PlacementGroups: [] });
  const embedded = embeddedAccount(() => ({ ...rest, AutoScalingGroups: state.groups }));
  const become = (changes) => {
    state.groups = names.map((AutoScalingGroupName) =>
      group({ AutoScalingGroupName, PlacementGroup: 'gone', ...changes }),
    );
  };
  become(fields);
  const account = accountOf((key, query) => {
    state.reads.push({ key, ...query });
    return state.hangs.includes(key) ? never() : embedded[key](query);
  });
  const stack = localStack({ account, config: { account: ACCOUNT, region: REGION, ...config }, clock: Date.now });
  const handler = queueHandler(() => stack.services, examineBatch);
  /** Examines messages that have waited this many seconds. */
  const examine = async (bodies, waited = 0) => {
    const attributes = { SentTimestamp: String(Date.now() - waited * 1000) };
    const Records = bodies.map((body, i) => ({ messageId: String(i), body, attributes }));
    const { result, seconds } = await timed(handler({ Records }, {}));
    return { seconds, failed: result.batchItemFailures.map(({ itemIdentifier }) => bodies[itemIdentifier]) };
  };
  /** Moves the clock on, and gives what a sweep then queues. */
  const sweepAfter = async (seconds) => {
    vi.setSystemTime(Date.now() + seconds * 1000);
    await timed(stack.sweep());
    state.reads = [];
    return stack.queue.splice(0);
  };
  return {
    ...stack,
    state,
    become,
    examine,
    sweepAfter,
    kinds: () => stack.traffic.mails.map(({ attributes }) => attributes.kind),
    read: () => state.reads.filter(({ key }) => key === 'Activities').map(({ group }) => group),
    records: async () => (await readGroups(stack.services.table)).records.map(({ value }) => value),
    /** Replaces an outlet until the returned function is called. */
    breaks(outlet, how) {
      const working = stack.services.outlets[outlet];
      stack.services.outlets[outlet] = how;
      return () => Object.assign(stack.services.outlets, { [outlet]: working });
    },
  };
}

describe('a batch that runs out of time', () => {
  it.each(['AutoScalingGroups', 'Images'])('tells of every group while %s hangs', async (key) => {
    const names = namesOf(25);
    const stack = busyStack(names);
    stack.state.hangs = [key];
    const { failed, seconds } = await stack.examine(names.map(failure));
    expect([failed, stack.traffic.events.length]).toEqual([[], 25]);
    expect(stack.traffic.metrics).toContain('late');
    expect(seconds).toBeLessThanOrEqual(35);
  });

  it('acknowledges what is done, and gives back only what hangs', async () => {
    const stack = busyStack(['done', 'stuck']);
    const { mail } = stack.services.outlets;
    stack.breaks('mail', (email, attributes) => (attributes.group === 'stuck' ? never() : mail(email, attributes)));
    const bodies = ['stuck', 'done'].map(failure);
    expect(await stack.examine(bodies)).toEqual({ failed: [bodies[0]], seconds: 55 });
  });

  it('gives back only the group whose record cannot be read', async () => {
    const stack = busyStack(['done', 'lost']);
    const { get } = stack.services.table;
    stack.services.table.get = (key) => (key.endsWith('lost') ? Promise.reject(new Error('down')) : get(key));
    const bodies = ['lost', 'done'].map(failure);
    expect([(await stack.examine(bodies)).failed, stack.kinds()]).toEqual([[bodies[0]], ['opened']]);
  });
});

describe('a group that there is no time to read', () => {
  async function skipping(config, fields) {
    const names = namesOf(6);
    const stack = busyStack(names, config, fields);
    stack.state.hangs = ['Activities'];
    await stack.examine(names.map(failure), 60);
    stack.state.hangs = [];
    return { stack, mail: stack.traffic.mails.find(({ attributes }) => attributes.group === 'g005') };
  }

  it("gets a note from its message, with its size and its owner's address", async () => {
    const { stack, mail } = await skipping({ ownerTag: 'team', owners: ['pay'] }, { Tags: tags({ team: 'pay' }) });
    expect(stack.read()).not.toContain('g005');
    expect(mail.attributes).toMatchObject({ audience: 'pay', causes: ['placement-group-not-found'] });
    expect(mail.subject).toContain('g005 has 0 of 2');
    expect(mail.body).toContain('skipped to keep mail on time');
  });

  it('stays silent if it is ignored', async () => {
    const { stack } = await skipping({}, { Tags: tags({ 'asg-guardrail:ignore': 'all' }) });
    expect(stack.kinds()).toEqual([]);
  });

  it('is not mailed again for a failure from before it recovered', async () => {
    const stack = busyStack(['shop']);
    await stack.examine([failure('shop')]);
    stack.become({ Instances: instances(2), PlacementGroup: undefined });
    for (const seconds of [1200, 360]) await stack.examine(await stack.sweepAfter(seconds));
    stack.become({ Instances: instances(1), PlacementGroup: undefined });
    const looks = await stack.sweepAfter(120);
    stack.state.hangs = ['AutoScalingGroups', 'Activities'];
    await stack.examine(looks, 60);
    expect(stack.kinds()).toEqual(['opened', 'closed']);
  });

  it('is read after the next sweep, with no second mail', async () => {
    const { stack } = await skipping();
    await stack.examine(await stack.sweepAfter(120));
    expect([stack.read(), stack.kinds()]).toEqual([['g005'], Array(6).fill('opened')]);
  });
});

describe('when the queue is behind', () => {
  async function told(count) {
    const stack = busyStack([...namesOf(count), 'fresh'], { mailLimit: 8 }, { Instances: instances(1) });
    await stack.examine(namesOf(count).map(failure));
    const looks = (await stack.sweepAfter(360)).filter((body) => groupOf(body) !== 'fresh');
    return { stack, looks };
  }

  it('a new outage is read before known ones', async () => {
    const { stack, looks } = await told(7);
    await stack.examine([...looks, failure('fresh')]);
    expect(stack.read()).toEqual(['fresh', ...namesOf(7)]);
  });

  it('only a new outage is read, and routine looks wait for the next sweep', async () => {
    const { stack, looks } = await told(7);
    expect((await stack.examine([...looks, failure('fresh')], 60)).failed).toEqual([]);
    expect(stack.read()).toEqual(['fresh']);
    expect((await stack.sweepAfter(120)).map(groupOf)).toEqual(namesOf(7));
  });

  it('a known group that loses its last instance still gets its update', async () => {
    const { stack } = await told(1);
    stack.become({ Instances: [] });
    const looks = (await stack.sweepAfter(120)).filter((body) => groupOf(body) === 'g000');
    await stack.examine(looks, 60);
    expect([stack.read(), stack.kinds()]).toEqual([[], ['opened', 'updated']]);
  });

  it.each([
    [0, 61],
    [945, 55],
    [5000, 50],
  ])('by %i messages, the sweep queues %i, with the new outages first', async (waiting, count) => {
    const stack = busyStack(namesOf(61));
    await stack.examine([failure('g000')]);
    stack.breaks('backlog', async () => waiting);
    const queued = (await stack.sweepAfter(360)).map(groupOf);
    expect(queued).toEqual([...namesOf(61).slice(1), 'g000'].slice(0, count));
  });

  it('a look request of release 0.1.0 is still handled', async () => {
    const stack = busyStack(['shop']);
    const request = { ...event('Look Request', 0, { AutoScalingGroupName: 'shop' }, 'asg-guardrail'), time: undefined };
    expect([(await stack.examine([JSON.stringify(request)], 600)).failed, stack.kinds()]).toEqual([[], ['opened']]);
  });
});

describe.each([
  ['refuses', () => Promise.reject(new Error('refused'))],
  ['hangs', never],
])('a bus or a chat topic that %s', (_name, how) => {
  it.each(['events', 'chat'])('holds up no mail and fails no message: %s', async (outlet) => {
    const names = namesOf(8);
    const stack = busyStack(names, { mailLimit: 8, chatTopicArn: 'chat' });
    const fix = stack.breaks(outlet, how);
    const { failed, seconds } = await stack.examine(names.map(failure));
    expect([failed, stack.traffic.mails.map(({ at }) => at)]).toEqual([[], Array(8).fill(NOW)]);
    expect(seconds).toBeLessThanOrEqual(3);
    expect(stack.traffic.metrics).toContain('failedSends');

    fix();
    await stack.examine(await stack.sweepAfter(120));
    const { mails, chats, events } = stack.traffic;
    expect([mails.length, chats.length, events.length, stack.state.reads]).toEqual([8, 8, 8, []]);
  });

  it('gets every event of a week, in order, when it is back', async () => {
    const stack = busyStack(['shop']);
    const fix = stack.breaks('events', how);
    await stack.examine([failure('shop')]);
    for (let day = 0; day < 7; day += 1) await stack.examine(await stack.sweepAfter(86_400));
    fix();
    await stack.examine(await stack.sweepAfter(120));
    const notices = stack.traffic.events.map(({ detail }) => JSON.parse(detail).notice.kind);
    expect(stack.kinds()).toEqual(['opened', ...Array(7).fill('reminder')]);
    expect(notices).toEqual(stack.kinds());
    expect((await stack.records())[0].outbox).toEqual([]);
  });

  it('is not tried again at each repeated event', async () => {
    const stack = busyStack(['shop']);
    const events = vi.fn(how);
    stack.breaks('events', events);
    for (let i = 0; i < 3; i += 1) await stack.examine([failure('shop')]);
    expect(events).toHaveBeenCalledOnce();
  });

  it('does not fail the sweep that sends a digest', async () => {
    const stack = busyStack(namesOf(3), { mailLimit: 1, chatTopicArn: 'chat' });
    stack.breaks('chat', how);
    await stack.examine(namesOf(3).map(failure));
    await stack.sweepAfter(120);
    expect(stack.kinds()).toEqual(['opened', 'digest']);
    expect(stack.traffic.metrics).toContain('sweeps');
  });
});

describe('a sweep whose reads hang', () => {
  it('sends its digest and queues the known groups without the listing, but does not count', async () => {
    const stack = busyStack(namesOf(3), { mailLimit: 1 });
    await stack.examine(namesOf(3).map(failure));
    stack.state.hangs = ['AutoScalingGroups'];
    await expect(timed(stack.sweep())).rejects.toThrow('could not be listed in time');
    expect([stack.kinds(), stack.queue.length, Date.now() - NOW]).toEqual([['opened', 'digest'], 3, 40_000]);
  });

  it('gives up on the refreshes in time', async () => {
    const stack = busyStack(namesOf(20), {}, { Instances: instances(2) });
    stack.state.hangs = ['InstanceRefreshes'];
    expect((await timed(stack.sweep())).seconds).toBe(50);
  });
});
