import { describe, expect, it } from 'vitest';
import { ACCOUNT, event, failed, failureEvent, group, REGION, tags, USER_DATA } from '../../support/account.js';
import { misplaced, PLACEMENT, recovered, testStack } from '../../support/stack.js';

const failure = (seconds = 0, message = PLACEMENT) => failureEvent(failed(message, seconds));

/** Makes an outlet fail until the returned function is called. */
function broken(stack, outlet) {
  const working = stack.services.outlets[outlet];
  stack.services.outlets[outlet] = () => Promise.reject(new Error(`${outlet} is down`));
  return () => {
    stack.services.outlets[outlet] = working;
  };
}

describe('a notice', () => {
  it('is a mail with attributes for filter policies, and the note as an event', async () => {
    const stack = testStack(misplaced());
    await stack.send(failure());
    const causes = ['placement-group-type-unsupported'];
    expect(stack.traffic.mails[0].attributes).toEqual({
      audience: 'default',
      severity: 'error',
      kind: 'opened',
      account: ACCOUNT,
      region: REGION,
      group: 'shop',
      causes,
    });
    expect(stack.traffic.events.map(({ type, detail }) => [type, JSON.parse(detail)])).toMatchObject([
      ['Remediation Note', { schema: 1, notice: { kind: 'opened' }, cause: causes[0], subject: { group: 'shop' } }],
    ]);
  });

  it('shares its incident id with the closing event', async () => {
    const stack = testStack(misplaced());
    await stack.send(failure());
    stack.become(recovered(100));
    await stack.sweepUntil(600);
    const [opened, closed] = stack.traffic.events.map(({ detail }) => JSON.parse(detail));
    expect(closed).toMatchObject({ ending: 'recovered', notice: { kind: 'closed', incident: opened.notice.incident } });
    expect(opened.notice.incident).toMatch(/^[0-9a-f]{16}$/);
  });

  it('holds no user data, and neither does the table', async () => {
    const stack = testStack(misplaced());
    broken(stack, 'events');
    await stack.send(failure());
    expect(JSON.stringify([stack.traffic, await stack.records()])).not.toMatch(new RegExp(`${USER_DATA}|sw0rdfish`));
  });

  it.each([
    ['payments', 'payments'],
    ['someone else', 'default'],
  ])('for the owner "%s" goes to the audience "%s", as does its closing mail', async (owner, audience) => {
    const stack = testStack(misplaced({ Tags: tags({ team: owner }) }), { ownerTag: 'team', owners: ['payments'] });
    await stack.send(failure());
    stack.become({ AutoScalingGroups: [] });
    await stack.sweepUntil(120);
    expect(stack.traffic.mails.map(({ attributes }) => attributes.audience)).toEqual([audience, audience]);
  });

  it('goes to the chat topic in its format, with mentions made inert', async () => {
    const name = '<!channel> @here ```';
    const stack = testStack({ AutoScalingGroups: [] }, { chatTopicArn: 'arn' });
    await stack.send(failureEvent(failed(PLACEMENT, 0, { AutoScalingGroupName: name })));
    const { version, source, content } = JSON.parse(stack.traffic.chats[0]);
    expect([version, source]).toEqual(['1.0', 'custom']);
    expect(content.title + content.description).not.toMatch(/<!channel>|@here/);
    expect(content.description.match(/```/g)).toHaveLength(2);
  });

  it("about another account's group does not read this account's group of that name", async () => {
    const stack = testStack({ AutoScalingGroups: [group()] });
    await stack.send({ ...failure(), account: '999900001111' });
    expect(stack.state.reads).toEqual([]);
    expect(stack.traffic.mails[0].body).toContain('it is in another account or Region');
  });
});

describe('when sending fails', () => {
  it('fails the message, and its retry sends only what is missing', async () => {
    const stack = testStack(misplaced());
    const fix = broken(stack, 'mail');
    const one = failure();
    expect(await stack.send(one)).toEqual([JSON.stringify(one)]);
    fix();
    expect(await stack.send(one)).toEqual([]);
    expect([stack.traffic.mails.length, stack.traffic.events.length]).toEqual([1, 1]);
  });

  it('the sweep sends the mails later, in order', async () => {
    const stack = testStack(misplaced());
    const fix = broken(stack, 'mail');
    await stack.send(failure());
    stack.become(recovered(100));
    await stack.sweepUntil(600);
    fix();
    await stack.sweepUntil(720);
    expect(stack.kinds()).toEqual(['opened', 'closed']);
  });

  it('a bus that stays down never holds up the mail', async () => {
    const stack = testStack(misplaced());
    broken(stack, 'events');
    await stack.send(failure());
    await stack.sweepUntil(101 * 3600, 3600);
    expect(stack.kinds()).toEqual(['opened', ...Array(5).fill('reminder')]);
  });
});

describe('a batch', () => {
  it.each([
    ['not JSON', '{"cut', 'it is not JSON'],
    ['no event', '[1]', 'it is not an EventBridge event'],
    [
      'without a group',
      JSON.stringify({ ...failure(), detail: {} }),
      'its field detail.AutoScalingGroupName is missing or wrong',
    ],
    [
      'of a type that no rule passes',
      JSON.stringify(event('EC2 Instance Launch Successful', 0)),
      'no rule passes its detail-type',
    ],
  ])('sets aside a message that is %s, and goes on', async (_name, body, reason) => {
    const stack = testStack(misplaced());
    expect(await stack.examine([body, JSON.stringify(failure())])).toEqual([]);
    expect(stack.traffic.deadLetters).toEqual([{ body, reason }]);
    expect(stack.traffic.metrics).toEqual(['malformed', 'mails']);
  });

  it('keeps a malformed message on the queue if it cannot be set aside', async () => {
    const stack = testStack(misplaced());
    broken(stack, 'deadLetter');
    expect(await stack.examine(['?', JSON.stringify(failure())])).toEqual(['?']);
    expect(stack.kinds()).toEqual(['opened']);
  });

  it('counts each unrecognised message', async () => {
    const stack = testStack();
    await stack.send(failure(0, 'Gremlins.'), failure(1, 'Gremlins.'), failure(2));
    expect(stack.traffic.metrics.filter((metric) => metric === 'unrecognised')).toHaveLength(2);
  });

  it('looks at a group once, however many of its events it holds', async () => {
    const stack = testStack(misplaced());
    await stack.send(...Array.from({ length: 10 }, (_, i) => failure(i)));
    expect(stack.state.reads.filter((key) => key === 'AutoScalingGroups')).toHaveLength(1);
  });

  it("sends doctor's sample through every channel, and opens no incident", async () => {
    const stack = testStack({}, { chatTopicArn: 'arn' });
    await stack.send(event('Sample Request', 0, {}, 'asg-guardrail'));
    expect(stack.subjects()).toEqual([expect.stringMatching(/^Sample: asg-guardrail-sample/)]);
    expect([stack.traffic.chats.length, stack.traffic.events.length, await stack.records()]).toEqual([1, 1, []]);
  });
});
