import { describe, expect, it } from 'vitest';
import { passesRules } from '../../cli/replay/rules.js';
import { REFRESH_EVENTS } from '../../core/model/events.js';
import { answers, event, failed, failureEvent, sweepEvent } from '../support/account.js';
import { cli, cliJson, folderWith } from '../support/cli.js';
import { misplaced, PLACEMENT, recovered, SHORTAGE } from '../support/stack.js';

const failure = failureEvent(failed(PLACEMENT, 0));
const account = answers(misplaced());
const replay = (files, ...names) => {
  const folder = folderWith(files);
  return cliJson(['replay', ...(names.length > 0 ? names.map((name) => `${folder}/${name}`) : [folder])]);
};

describe('replay', () => {
  it('plays the samples, the placement story first', async () => {
    const { exit, emails, notes } = await cliJson(['replay']);
    expect(exit).toBe(0);
    expect(emails.slice(0, 2).map(({ subject }) => subject)).toEqual([
      '[ERROR 444455556666 #0f62604f] web has 0 of 4: t2.micro cannot join a cluster placement group',
      '[CLOSED 444455556666 #0f62604f] web has recovered and has 4 of 4 instances',
    ]);
    expect(notes[0]).toMatchObject({ cause: 'placement-group-type-unsupported', basis: 'confirmed' });
  });

  it('takes subfolders as later moments, in the order of their numbers', async () => {
    const { emails } = await replay({
      'account.json': account,
      '9-failing/events.json': [failure],
      '10-fixed/account.json': recovered(100),
      '10-fixed/events.json': [sweepEvent(120), sweepEvent(480)],
      'README.md': 'Not data.',
    });
    expect(emails.map(({ subject }) => subject.slice(0, 12))).toEqual(['[ERROR 44445', '[CLOSED 4444']);
  });

  it('takes a file of answers as the account of a file of events', async () => {
    expect((await replay({ 'a.json': account, 'e.json': failure }, 'e.json', 'a.json')).notes[0].basis).toBe(
      'confirmed',
    );
  });

  it('adds up files of answers that share a key', async () => {
    const files = { 'e.json': failure, 'a.json': account, 'b.json': { PlacementGroups: [{ GroupName: 'other' }] } };
    expect(await replay(files, 'e.json', 'a.json', 'b.json')).toEqual(await replay(files, 'e.json', 'a.json'));
  });

  it('plays a folder of scenarios one by one, which --from refuses', async () => {
    const one = (name) => ({ [`${name}/account.json`]: account, [`${name}/1/event.json`]: failure });
    const folder = folderWith({ ...one('a'), ...one('b') });
    expect((await cliJson(['replay', folder])).emails).toHaveLength(2);
    expect((await cli(['diagnose', '--from', folder])).stderr).toContain('holds whole scenarios');
  });

  it("does not lend one scenario's answers to another that has its own", async () => {
    const own = [failure, { ...account, PlacementGroups: undefined }];
    expect((await replay({ 'a.json': account, 'b.json': own }, 'a.json', 'b.json')).notes[0].basis).toBe(
      'message-only',
    );
  });

  it('explains an event with no account at all, and says what it could not check', async () => {
    const { notes, notChecked } = await cliJson(['replay', '-'], { stdin: JSON.stringify(failure) });
    expect(notes).toMatchObject([{ cause: 'placement-group-type-unsupported', basis: 'message-only' }]);
    expect(notChecked).toEqual(['the group (autoscaling:DescribeAutoScalingGroups: not in the scenario)']);
  });

  it('shows what the mail rules held back', async () => {
    const folder = folderWith({
      'all.json': [answers({ Activities: [failed(SHORTAGE, 0)] }), failureEvent(failed(SHORTAGE, 0))],
    });
    expect((await cli(['replay', folder])).stdout).toMatch(
      /1 event, no mail\.[\s\S]*not sent because of the mail rules\nshop: /,
    );
  });

  it('goes on past a placeholder time, and says so', async () => {
    const time = 'yyyy-mm-ddThh:mm:ssZ';
    const { emails, notChecked } = await replay({
      'e.json': { ...failure, time, detail: { ...failure.detail, StartTime: time, EndTime: time } },
    });
    expect(emails).toHaveLength(1);
    expect(notChecked).toContainEqual(expect.stringContaining('it is not a date'));
  });

  const text = JSON.stringify(failure);
  const sns = { Type: 'Notification', Message: text };
  it.each([
    ['an array', [failure, failure]],
    ['JSON Lines with CRLF', `${text}\r\n${text}\r\n`],
    ['UTF-8 with a BOM', `\ufeff${text}`],
    ["PowerShell's UTF-16", Buffer.from(`\ufeff${text}`, 'utf16le')],
    ["Lambda's SQS event", { Records: [{ body: text }] }],
    ["Lambda's SNS event", { Records: [{ Sns: { Message: text } }] }],
    ['receive-message output around SNS', { Messages: [{ Body: JSON.stringify(sns) }] }],
  ])('reads an event saved as %s', async (_name, content) => {
    const clean = await replay({ 'account.json': account, 'event.json': failure });
    expect(await replay({ 'account.json': account, 'event.json': content })).toEqual(clean);
  });

  it.each([
    ['an empty file', '', 'empty'],
    ['a file cut short', text.slice(0, 80), 'JSON'],
    ['other JSON', { name: 'a package' }, 'holds no EventBridge event'],
    ['only an unrelated answer', { Buckets: [] }, 'holds no EventBridge event'],
    [
      'an answer of the wrong shape',
      { AutoScalingGroups: [{ AutoScalingGroupName: 'a', Instances: 3 }] },
      'AutoScalingGroups[0].Instances',
    ],
    ['an event without a group', { ...failure, detail: {} }, 'detail.AutoScalingGroupName is missing'],
    ['deep nesting inside an envelope', { Body: '['.repeat(50_000) + ']'.repeat(50_000) }, 'nested too deeply'],
    ['a later format', { ScenarioFormat: 2, AutoScalingGroups: [] }, 'Upgrade asg-guardrail'],
  ])('refuses %s in one line that names it', async (_name, content, reason) => {
    const { exit, stdout, stderr } = await cli(['replay', `${folderWith({ 'bad.json': content })}/bad.json`]);
    expect([exit, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^asg-guardrail: .*bad\.json.*\n$/);
    expect(stderr).toContain(reason);
  });
});

describe('the rules', () => {
  const terminated = (Cause) => event('EC2 Instance Terminate Successful', 0, { Cause });

  it.each([
    ['a failed launch', failure],
    ...Object.keys(REFRESH_EVENTS).map((type) => [type, event(type, 0)]),
    [
      'a failed health check',
      terminated('an instance was taken out of service in response to an ELB system health check failure.'),
    ],
    [
      'a changed size',
      terminated('At noon a user request update of AutoScalingGroup constraints to min: 1, max: 9, desired: 2'),
    ],
  ])('pass %s', (_name, one) => expect(passesRules(one)).toBe(true));

  it.each([
    ['a launch that worked', event('EC2 Instance Launch Successful', 0)],
    [
      'ordinary scale-in',
      terminated('a monitor alarm low in state ALARM triggered policy in changing the desired capacity from 3 to 2.'),
    ],
    ['another source', { ...failure, source: 'mine' }],
  ])('pass over %s', (_name, one) => expect(passesRules(one)).toBe(false));
});
