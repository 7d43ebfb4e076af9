import { describe, expect, it } from 'vitest';
import { passesRules } from '../../../cli/replay/rules.js';
import { variantOfMessage } from '../../../core/causes/unknown.js';
import { event, failed, failureEvent, group, instances, launched, tags } from '../../support/account.js';
import { misplaced, recovered, SHORTAGE, testStack } from '../../support/stack.js';

const HOUR = 3600;
const causes = (stack) => stack.traffic.mails.map(({ attributes }) => attributes.causes.join());
const endings = ({ traffic }) =>
  traffic.events.filter(({ type }) => type === 'Incident Closed').map(({ detail }) => JSON.parse(detail).ending);
const sized = (ready, DesiredCapacity, Activities) => ({
  AutoScalingGroups: [group({ Instances: instances(ready), DesiredCapacity })],
  Activities,
});

/** Plays one state each ten minutes, with a failed launch at its start. */
async function through(states, keys = {}) {
  const stack = testStack();
  const Activities = [];
  for (const [i, { ready = 0, message = SHORTAGE }] of states.entries()) {
    Activities.unshift(failed(message, i * 600));
    stack.become({ ...sized(ready, 20, Activities), ...keys });
    await stack.send(failureEvent(Activities[0]));
    await stack.sweepUntil(i * 600 + 599);
  }
  return stack;
}

describe('a shortfall with no cause', () => {
  it('is mailed once, gives way to a cause that shows later, and closes', async () => {
    const stack = testStack();
    await stack.sweepUntil(HOUR);
    stack.become(misplaced());
    await stack.sweepUntil(HOUR + 600);
    stack.become(recovered(HOUR + 600));
    await stack.sweepUntil(2 * HOUR);
    expect(stack.kinds()).toEqual(['opened', 'updated', 'closed']);
    expect(causes(stack).slice(0, 2)).toEqual(['group-short', 'placement-group-type-unsupported']);
  });

  it.each([
    [600, ['opened', 'closed']],
    [1800, ['opened', 'updated', 'closed']],
  ])('that lasts %i s after a fix gives %j', async (seconds, kinds) => {
    const stack = testStack(misplaced());
    await stack.sweepUntil(HOUR);
    stack.become(sized(0, 2, []));
    await stack.sweepUntil(HOUR + seconds);
    stack.become(recovered(HOUR + seconds));
    await stack.sweepUntil(2 * HOUR);
    expect(stack.kinds()).toEqual(kinds);
  });
});

describe('worse news', () => {
  it('is one update when half is missing and one when all is, however the count wavers', async () => {
    const stack = await through([19, 18, 15, 9, 12, 8, 0, 3, 0].map((ready) => ({ ready })));
    expect(stack.subjects().map((subject) => /\d+ of 20/.exec(subject)[0])).toEqual(['19 of 20', '9 of 20', '0 of 20']);
    expect(stack.traffic.mails[2].body).toContain('has 0 of 20 instances. At the last mail it had 9 of 20.');
  });

  it.each([
    ['can', {}],
    ['cannot', { Activities: undefined }],
  ])('is each different unknown message, once, when the activities %s be read', async (_name, keys) => {
    const messages = ['Gate 1 is shut.', 'Gate 2 is shut.', 'The moat is dry.', 'Gate 3 is shut.', 'The moat is dry.'];
    const stack = await through(
      messages.map((message) => ({ message })),
      keys,
    );
    expect(stack.kinds()).toEqual(['opened', 'updated']);
    expect(stack.traffic.mails[1].body).toContain('The moat is dry.');
  });

  it('is not every message, when each has new words', async () => {
    const stack = await through([...'abcdefgh'].map((letter) => ({ message: `Gate ${letter} is shut.` })));
    expect(stack.kinds()).toHaveLength(4);
  });

  it('is no message that differs only in ids, times and request numbers', () => {
    const one =
      "Gate 'i-0a1b2c3d4e' shut on Mon, 4 May 2026 09:00:01 AM (Request ID: QwErTy). Launching EC2 instance failed.";
    const other = "Gate 'i-0ffee12345' shut on Tue, 2 Jun 2026 11:30:00 PM (Request ID: ZxCvBn).";
    expect(variantOfMessage(one)).toBe(variantOfMessage(other));
  });
});

describe('an autoscaler that backs off', () => {
  it.each([
    ['above zero', 2, true, 1200],
    ['from zero', 0, true, 1200],
    ['and is never seen short', 2, false, 1200],
    ['from zero, and is never seen short', 0, false, 1200],
    ['for half an hour', 2, true, 1920],
  ])('%s is told once, and closes when a launch works', async (_name, base, seen, gap) => {
    const stack = testStack();
    const Activities = [];
    for (let time = 0; time < 6 * gap; time += gap) {
      Activities.unshift(failed(SHORTAGE, time + 10));
      stack.become(sized(base, seen ? 6 : base, Activities));
      await stack.send(failureEvent(Activities[0]));
      stack.become(sized(base, base, Activities));
      await stack.sweepUntil(time + gap);
    }
    expect(stack.kinds()).toEqual(['opened']);
    expect(stack.traffic.mails[0].body).toContain('It has failed to grow 3 times since 2026-05-12 10:00 UTC');
    stack.become(sized(6, 6, [launched(6 * gap), ...Activities]));
    await stack.sweepUntil(6 * gap + 900);
    expect(stack.kinds()).toEqual(['opened', 'closed']);
  });

  it('is not a group that has been short all along', async () => {
    const stack = testStack(
      sized(
        1,
        2,
        [400, 200, 0].map((time) => failed(SHORTAGE, time)),
      ),
    );
    await stack.sweepUntil(900);
    expect(stack.kinds()).toEqual(['opened']);
    expect(stack.traffic.mails[0].body).not.toContain('lowered');
  });

  it('is not a group at capacity that fails to rebalance', async () => {
    const Cause = 'instances were launched to balance instances in zones eu-west-1a with other zones';
    const stack = testStack(
      sized(
        2,
        2,
        [0, -600, -1200].map((time) => failed(SHORTAGE, time, { Cause })),
      ),
    );
    await stack.send(failureEvent(failed(SHORTAGE, 0)));
    expect(stack.kinds()).toEqual([]);
  });
});

describe('an open incident that is then left out', () => {
  it.each(['all', 'placement-group-type-unsupported'])('by the tag "%s" closes on the bus alone', async (value) => {
    const stack = testStack(misplaced());
    await stack.sweepUntil(120);
    stack.become(misplaced({ Tags: tags({ 'asg-guardrail:ignore': value }) }));
    await stack.sweepUntil(HOUR);
    expect([stack.kinds(), endings(stack)]).toEqual([['opened'], ['ignored']]);
  });

  it('by the stack closes on the bus alone', async () => {
    const stack = testStack(misplaced());
    await stack.sweepUntil(120);
    stack.services.config.excludeGroups = ['shop'];
    await stack.sweepUntil(HOUR);
    expect([stack.kinds(), endings(stack)]).toEqual([['opened'], ['ignored']]);
  });
});

it('a replacement for a failed status check passes the rules, and a scale-in does not', () => {
  const passes = (why) =>
    passesRules(event('EC2 Instance Terminate Successful', 0, { Cause: `taken out of service in response to ${why}` }));
  expect(passes('an EC2 instance status checks failure.')).toBe(true);
  expect(passes('a difference between desired and actual capacity')).toBe(false);
});
