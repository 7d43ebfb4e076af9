import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { MOST_CONSUMERS, TIMEOUT_SECONDS, TUNE_BATCH_SIZE } from '../../../core/stack/config.js';
import { withPace } from '../../../functions/workflows/publish-parameters.js';
import { tuneBatch } from '../../../functions/workflows/tune-batch.js';
import { group, NOW, tags } from '../../support/account.js';
import { testStack } from '../../support/stack.js';

const WAITS = {
  wait_for_capacity_timeout: '12m',
  signal_timeout: 'PT12M',
  pause_time: 'PT9M',
  health_check_grace_period: '420',
  instance_warmup: '240',
};
const request = (name, parameters = WAITS) => JSON.stringify({ group: name, parameters });
const requests = (count) => Array.from({ length: count }, (_, i) => request(`web-${i}`));

beforeEach(() => vi.useFakeTimers({ now: NOW }));
afterEach(() => vi.useRealTimers());

/** An account whose SSM takes 50 ms for a write, and allows no more than four in a burst. */
function simulation(trouble = () => undefined) {
  const { services } = testStack({}, { tuning: 'publish' });
  const writes = [];
  const account = { AutoScalingGroups: async () => [group({ Tags: tags({ 'asg-guardrail:tune': 'publish' }) })] };
  async function putParameter(name, value) {
    await trouble(name);
    if (writes.filter(({ at }) => Date.now() - at < 1000).length >= 4) throw new Error('Rate exceeded');
    writes.push({ name, value, at: Date.now() });
    await new Promise((done) => setTimeout(done, 50));
  }
  /** One warm Lambda. A run gives the messages that go back to the queue. */
  function consumer() {
    const tuner = withPace({ putParameter }, Date.now);
    return async (bodies) => {
      const start = Date.now();
      const results = await tuneBatch({ ...services, account, tuner, clock: Date.now }, bodies);
      expect(Date.now() - start).toBeLessThan(TIMEOUT_SECONDS * 1000);
      return bodies.filter((_, i) => results[i].status === 'rejected');
    };
  }
  const run = consumer();
  return { writes, consumer, tune: (bodies) => finished(run(bodies)) };
}

const finished = async (work) => (await Promise.all([work, vi.runAllTimersAsync()]))[0];

it('publishes 500 groups with every consumer busy, and no message goes back', async () => {
  const { writes, consumer } = simulation();
  const queue = requests(500);
  async function drain() {
    const run = consumer();
    while (queue.length > 0) expect(await run(queue.splice(0, TUNE_BATCH_SIZE))).toEqual([]);
  }
  await finished(Promise.all(Array.from({ length: MOST_CONSUMERS }, drain)));
  expect(writes).toHaveLength(2500);
  expect(2500 / ((Date.now() - NOW) / 1000)).toBeCloseTo(3, 1);
}, 30_000);

it('acknowledges what time allows of 50 messages, and repeats no write in the retries', async () => {
  const { writes, tune } = simulation();
  const left = [requests(50)];
  while (left.at(-1).length > 0) left.push(await tune(left.at(-1)));
  expect(left.map(({ length }) => length)).toEqual([50, 35, 20, 5, 0]);
  expect([writes.length, new Set(writes.map(({ name }) => name)).size]).toEqual([250, 250]);
});

it('writes only what has changed, however often it is asked', async () => {
  const { writes, tune } = simulation();
  const changed = request('web', { ...WAITS, pause_time: 'PT11M' });
  expect(await tune([request('web'), request('web'), changed, changed])).toEqual([]);
  expect(writes.slice(5)).toMatchObject([{ name: '/asg-guardrail/web/pause_time', value: 'PT11M' }]);
});

it('writes a value again after a day, since someone may have deleted it', async () => {
  const { writes, tune } = simulation();
  await tune([request('web')]);
  vi.advanceTimersByTime(86_400_000);
  await tune([request('web')]);
  expect(writes).toHaveLength(10);
});

it.each([
  ['is refused', () => Promise.reject(new Error('Rate exceeded')), [1]],
  ['hangs', () => new Promise(() => undefined), [1, 2]],
])('keeps the finished work when a write %s', async (_name, fault, returned) => {
  const faults = [fault];
  const { writes, tune } = simulation((name) => name.endsWith('web-1/pause_time') && faults.pop()?.());
  const bodies = requests(3);
  const left = await tune(bodies);
  expect(left).toEqual(returned.map((i) => bodies[i]));
  expect(await tune(left)).toEqual([]);
  expect(writes).toHaveLength(15);
});
