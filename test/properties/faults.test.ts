import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { accountOf } from '../../account/account.js';
import { examineBatch } from '../../functions/workflows/examine-batch.js';
import {
  failed,
  failureEvent,
  group,
  hook,
  instances,
  launched,
  mixed,
  ONE_ZONE,
  template,
} from '../support/account.js';
import { misplaced, PLACEMENT, recovered, testStack } from '../support/stack.js';

const SEED = 20_261_225;
const NAMES = ['alpha', 'beta', 'gamma'];
const of = (AutoScalingGroupName) => ({ AutoScalingGroupName });
const named = (name, message = 'refused') => Object.assign(new Error(message), { name });

const failing = {
  ...misplaced(),
  AutoScalingGroups: NAMES.map((name) => group({ ...ONE_ZONE, PlacementGroup: 'near', ...of(name) })),
  Activities: NAMES.map((name) => failed(PLACEMENT, 0, of(name))),
};
const fixed = (seconds) => ({
  AutoScalingGroups: NAMES.map((name) => group({ Instances: instances(2), ...of(name) })),
  Activities: NAMES.map((name) => launched(seconds, 40, of(name))),
});

/**
 * Passes every call to the account, the table and the outlets through `around(what, call)`.
 * A crash never settles: the invocation is simply gone, and its messages return to the queue.
 */
function intercept(stack, around) {
  const { account, table, outlets } = stack.services;
  const wrap = (target, prefix) =>
    Object.fromEntries(
      Object.entries(target).map(([name, call]) => [
        name,
        (...args) => around(`${prefix}.${name}`, () => call(...args)),
      ]),
    );
  Object.assign(stack.services, {
    account: accountOf((key, query) => around(`read.${key}`, () => account[key](query))),
    table: wrap(table, 'table'),
    outlets: wrap(outlets, 'send'),
  });
}

const mailsOf = (stack, name, kind) =>
  stack.traffic.mails.filter(
    ({ attributes, body }) =>
      (attributes.kind === kind && attributes.group === name) ||
      (attributes.kind === 'digest' && body.includes(name) && body.includes(kind === 'closed' ? 'CLOSED' : 'ERROR')),
  );

async function expectAllClosed(stack) {
  expect((await stack.records()).filter(({ incident, outbox }) => incident || outbox.length > 0)).toEqual([]);
}

describe('under faults', () => {
  // Each event is delivered zero to three times, at any of four moments.
  const deliveries = fc.array(
    fc.record({
      name: fc.constantFrom(...NAMES),
      sentAt: fc.integer({ min: 0, max: 100 }),
      moment: fc.integer({ min: 0, max: 3 }),
    }),
    { maxLength: 30 },
  );
  const troubles = fc.infiniteStream(
    fc.oneof({ arbitrary: fc.constant('none'), weight: 6 }, fc.constantFrom('throttled', 'denied', 'slow')),
    { disableHistory: true },
  );

  it('every incident is told once and closed once, whatever is lost, repeated, reordered, throttled or denied', async () => {
    await fc.assert(
      fc.asyncProperty(deliveries, troubles, async (events, stream) => {
        const stack = testStack(failing);
        let stormy = true;
        const { scan } = stack.services.table;
        const isMarking = async () => (await scan()).some((row) => row.body.includes('claimedUntil'));
        intercept(stack, async (what, call) => {
          const trouble = stormy ? stream.next().value : 'none';
          if (trouble === 'slow') await new Promise((done) => setImmediate(done));
          // A failed mark after a sent mail is the one allowed repeat, and has a test of its own below.
          else if (trouble !== 'none' && !(what.startsWith('table') && (await isMarking()))) {
            throw named(trouble === 'denied' ? 'AccessDenied' : 'Throttling');
          }
          return call();
        });
        const examiner = async () => {
          const retries = await stack.examine(stack.queue.splice(0, 4));
          stack.queue.push(...retries);
        };
        for (const moment of [0, 1, 2, 3]) {
          stack.state.seconds = 120 * (moment + 1);
          const due = events.filter((event) => event.moment === moment);
          stack.queue.push(
            ...due.map(({ name, sentAt }) => JSON.stringify(failureEvent(failed(PLACEMENT, sentAt, of(name))))),
          );
          await Promise.all([stack.sweep().catch(() => {}), examiner(), examiner()]);
          await Promise.all([examiner(), examiner()]);
        }
        stormy = false;
        await stack.sweepUntil(1200);
        for (const name of NAMES) expect(mailsOf(stack, name, 'opened')).toHaveLength(1);

        stack.become(fixed(1210));
        await stack.sweepUntil(2400);
        for (const name of NAMES) expect(mailsOf(stack, name, 'closed')).toHaveLength(1);
        expect(stack.traffic.mails).toHaveLength(2 * NAMES.length);
        await expectAllClosed(stack);
      }),
      { seed: SEED, numRuns: 150 },
    );
  });

  it('no incident goes untold or stays open when the table and the outlets also fail after doing their work', async () => {
    await fc.assert(
      fc.asyncProperty(deliveries, troubles, async (events, stream) => {
        const stack = testStack(failing);
        let stormy = true;
        intercept(stack, async (_what, call) => {
          const trouble = stormy ? stream.next().value : 'none';
          if (trouble === 'denied') throw named('AccessDenied');
          const result = await call();
          if (trouble === 'throttled') throw named('TimeoutError');
          return result;
        });
        await stack.send(...events.map(({ name, sentAt }) => failureEvent(failed(PLACEMENT, sentAt, of(name)))));
        stormy = false;
        await stack.sweepUntil(600);
        stack.become(fixed(610));
        stormy = true;
        for (const time of [720, 840, 960, 1080, 1200]) await stack.sweepUntil(time).catch(() => {});
        stormy = false;
        await stack.sweepUntil(2400);
        for (const name of NAMES) {
          expect(mailsOf(stack, name, 'opened')).not.toEqual([]);
          expect(mailsOf(stack, name, 'closed')).not.toEqual([]);
          expect(
            stack.traffic.events
              .map(({ detail }) => JSON.parse(detail))
              .filter(({ subject }) => subject.group === name)
              .map(({ notice }) => notice.kind),
          ).toEqual(expect.arrayContaining(['opened', 'closed']));
        }
        await expectAllClosed(stack);
      }),
      { seed: SEED, numRuns: 150 },
    );
  });

  it('a crash before or after each call loses no mail, and repeats one only between sending and marking', async () => {
    const body = JSON.stringify(failureEvent(failed(PLACEMENT, 0)));
    const repeats = [];
    for (let point = 0, crashed = true; crashed; point += 1) {
      const stack = testStack(misplaced());
      const { services } = stack;
      const dying = { services: { ...services } };
      const done = [];
      let steps = 0;
      const died = {};
      died.promise = new Promise((resolve) => Object.assign(died, { resolve }));
      const step = () => {
        if (steps++ < point) return undefined;
        died.resolve(true);
        return new Promise(() => {});
      };
      intercept(dying, async (what, call) => {
        await step();
        const result = await call();
        done.push(what);
        await step();
        return result;
      });
      crashed = await Promise.race([died.promise, examineBatch(dying.services, [body], []).then(() => false)]);

      stack.state.seconds = 365;
      await stack.examine([body]);
      await stack.sweepUntil(720);
      const unmarked = done.includes('send.mail') && done.lastIndexOf('table.put') < done.indexOf('send.mail');
      expect(stack.kinds()).toEqual(unmarked ? ['opened', 'opened'] : ['opened']);
      repeats.push(unmarked);
      stack.become(recovered(730));
      await stack.sweepUntil(1440);
      await expectAllClosed(stack);
    }
    expect(repeats.length).toBeGreaterThan(20);
    expect(repeats).toContain(true);
  });
});

describe("a group's stored item", () => {
  it("stays under DynamoDB's 400 KB through a month of new faults and huge messages, with every outlet down", async () => {
    const name = '群'.repeat(255);
    const stack = testStack();
    let largest = 0;
    const { put } = stack.services.table;
    stack.services.table.put = (row, replaces) => {
      largest = Math.max(largest, Buffer.byteLength(JSON.stringify(row)));
      return put(row, replaces);
    };
    const { mail } = stack.services.outlets;
    const down = () => Promise.reject(new Error('down'));
    Object.assign(stack.services.outlets, { mail: down, events: down });
    const sentences = [
      PLACEMENT,
      "The placement group 'x' is unknown.",
      "The key pair 'k' does not exist.",
      'Insufficient capacity.',
      'Max spot instance count exceeded.',
      'Who knows.',
    ];
    for (let hour = 0; hour < 720; hour += 6) {
      const Activities = sentences.map((text, i) =>
        failed(`${text} ${'\u0001語'.repeat(20_000)}`, hour * 3600 - i, of(name)),
      );
      stack.become({
        ...misplaced(),
        AutoScalingGroups: [
          group({
            ...of(name),
            ...mixed(['t2.micro', 't3.micro', 't4g.large']),
            PlacementGroup: hour % 12 ? 'near' : name,
          }),
        ],
        LaunchTemplateVersions: [template({ KeyName: name })],
        LifecycleHooks: [hook({ ...of(name), LifecycleHookName: name, HeartbeatTimeout: 7200 })],
        Activities,
      });
      await stack.send(...Activities.map(failureEvent));
      if (hour === 360) stack.services.outlets.mail = mail;
    }
    expect(stack.traffic.mails.length).toBeGreaterThan(10);
    expect(largest).toBeLessThan(400_000);
  });
});
