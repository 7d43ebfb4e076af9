import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { MOST_PER_CAUSE } from '../../api/distinct-messages.js';
import { ACCOUNT, failed, failureEvent, launched, REGION, refresh } from '../support/account.js';
import { cli, cliJson, folderWith } from '../support/cli.js';
import { PREFIXES } from '../support/log-layouts.js';

const PLACEMENT = "Placement groups may not be used with instances of type 't2.micro'. Launching EC2 instance failed.";
const STRANGE = 'The flux capacitor is out of phase. Launching EC2 instance failed.';
const noKey = (name) => `The key pair '${name}' does not exist. Launching EC2 instance failed.`;
const timeout = (group) =>
  `Error: waiting for Auto Scaling Group (${group}) capacity satisfied: timeout while waiting for state to become 'ok' (last state: 'want at least 2 healthy instance(s) in Auto Scaling Group, have 0', timeout: 10m0s)`;
const failure = (group, message) =>
  `Error: waiting for Auto Scaling Group (${group}) capacity satisfied: scaling activity (7e57ab1e-0000-4000-8000-000000000001): Failed: ${message}`;

const explain = (stdin, ...args) => cliJson(['explain', ...args], { stdin });
const causesIn = async (text) => (await explain(text)).notes.map(({ cause }) => cause);
const wrapped = (text, width, prefix = '') =>
  text
    .match(new RegExp(`\\S.{0,${width}}(?= |$)|\\S+`, 'g'))
    .map((line) => prefix + line)
    .join('\n');

describe('explain finds the message, its group and nothing more in', () => {
  const event = failureEvent(failed(PLACEMENT));
  const activities = { Activities: [launched(-900, 40, { AutoScalingGroupName: 'other' }), failed(PLACEMENT)] };
  it.each(
    Object.entries({
      'a coloured box': `\u001b[31m╷\u001b[0m\n${wrapped(failure('shop', PLACEMENT), 70, '\u001b[31m│\u001b[0m ')}\n╵`,
      'a CI log with timestamps': wrapped(
        failure('shop', PLACEMENT),
        60,
        'deploy\tApply\t2026-05-12T10:00:00.1234567Z ',
      ),
      'a Terragrunt log': wrapped(failure('shop', PLACEMENT), 60, '10:00:00.123 STDERR [app] terraform: │ '),
      'a quoted mail with CRLF': wrapped(failure('shop', PLACEMENT), 50, '> ').replaceAll('\n', '\r\n'),
      'old Terraform': `* aws_autoscaling_group.a: "shop": Waiting up to 10m0s: Need at least 2 healthy instances in ASG, have 0. Most recent activity: {\n  StatusCode: "Failed",\n  StatusMessage: "${PLACEMENT}"\n}`,
      'a JSON log line': JSON.stringify({ token: 'sw0rdfish', msg: failure('shop', PLACEMENT), key: 'sw0rdfish' }),
      activities: JSON.stringify(activities, null, 4),
      'activities that are cut short': JSON.stringify(activities, null, 4).slice(0, -30),
      'activities as YAML': stringify(activities, { lineWidth: 60 }),
      'activities as text': `ACTIVITIES\t1\tarn:aws:autoscaling:${REGION}:${ACCOUNT}:autoScalingGroup:1:autoScalingGroupName/shop\tshop\tFailed\t${PLACEMENT}`,
      'an event': JSON.stringify(event),
      'an event in SNS in SQS': JSON.stringify({
        Records: [{ body: JSON.stringify({ Message: JSON.stringify(event) }) }],
      }),
      "Auto Scaling's mail": `Service: AWS Auto Scaling\nEvent: autoscaling:EC2_INSTANCE_LAUNCH_ERROR\nAutoScalingGroupName: shop\nStatusMessage: ${PLACEMENT}\nProgress: 100`,
      'Japanese prose': `次のエラーが出ます。\n${failure('shop', PLACEMENT)}\nどうすればよいですか。`,
    }),
  )('%s', async (_name, text) => {
    expect(await explain(text)).toMatchObject({
      exit: 0,
      notes: [{ cause: 'placement-group-type-unsupported', awsSaid: PLACEMENT, subject: { group: 'shop' } }],
    });
  });
});

describe("explain, on a stack's events,", () => {
  const TYPE = 'AWS::AutoScaling::AutoScalingGroup';
  const NO_SIGNAL = 'Received 0 SUCCESS signal(s) out of 2.';
  const rows = [
    ['Web', 'CREATE_FAILED', NO_SIGNAL],
    ['Web', 'CREATE_IN_PROGRESS', 'Received FAILURE signal with UniqueId i-0a1b2c3d'],
    ['Jobs', 'CREATE_FAILED', NO_SIGNAL],
  ];
  const StackEvents = rows.map(([id, status, reason]) => ({
    StackId: `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/shop/1`,
    EventId: `${id}-${status}-1`,
    LogicalResourceId: id,
    PhysicalResourceId: `shop-${id}-1`,
    ResourceType: TYPE,
    ResourceStatus: status,
    ResourceStatusReason: reason,
    ResourceProperties: '{"Password":"sw0rdfish"}',
  }));

  it.each(
    Object.entries({
      JSON: JSON.stringify({ StackEvents }, null, 4),
      YAML: stringify({ StackEvents }, { sortMapEntries: true }),
      'a table': rows.map((row) => `|  ${row.join(' |  ')} |`).join('\n'),
      'a table of fields': StackEvents.flatMap(Object.entries)
        .map(([name, value]) => `||  ${name.padEnd(20)}|  ${value}  ||`)
        .join('\n'),
      'text with types': rows.map(([id, ...rest]) => [id, TYPE, ...rest].join('\t')).join('\n'),
      eksctl: rows.map(([id, status, reason]) => `[✖]  ${TYPE}/${id}: ${status} – "${reason}"`).join('\n'),
    }),
  )('keeps each reason with its resource in %s', async (_name, text) => {
    const { notes } = await explain(text);
    expect(notes).toMatchObject([
      { cause: 'signal-failure', subject: { address: 'Web' } },
      { cause: 'signal-timeout', subject: { address: 'Jobs' }, awsSaid: NO_SIGNAL },
    ]);
  });

  it('takes the group, the account and the Region from an event', async () => {
    const { notes } = await explain(JSON.stringify({ StackEvents }));
    expect(notes[0].subject).toMatchObject({ group: 'shop-Web-1', account: ACCOUNT, region: REGION });
  });

  it("knows the CDK's two names for one resource", async () => {
    const row = (name) => `10:19:00 AM | CREATE_FAILED | ${TYPE} | ${name} ${NO_SIGNAL}`;
    expect(await causesIn(`${row('Web/ASG (WebASG46ED3070)')}\n${row('WebASG46ED3070')}`)).toHaveLength(1);
  });
});

describe('explain', () => {
  it('takes the account and Region from an event', async () => {
    const { notes } = await explain(JSON.stringify(failureEvent(failed(PLACEMENT))), '--region', 'us-east-1');
    expect(notes[0].subject).toEqual({ account: ACCOUNT, region: REGION, group: 'shop' });
  });

  it('takes the file and the dialect from the text', async () => {
    const text = `${failure('shop', PLACEMENT)}\n\n  with aws_autoscaling_group.a,\n  on app/main.tf line 12, in resource`;
    const [note] = (await explain(text, '--dialect', 'cli')).notes;
    expect(note.subject).toMatchObject({ file: 'app/main.tf', line: 12, address: 'aws_autoscaling_group.a' });
    expect(note.fixes[0].snippet).toContain('placement_group');
  });

  it.each([
    'Using token sw0rdfish\nRequest limit exceeded.\npassword is sw0rdfish',
    'token=sw0rdfish Client.InternalError: Client error on launch key=sw0rdfish\nthen sw0rdfish',
    `Using sw0rdfish ${PLACEMENT} sw0rdfish`,
    `We use sw0rdfish and get ${PLACEMENT}`,
    "The token is sw0rdfish. The key pair 'ops' does not exist. The password is sw0rdfish.",
    "No entiendo, uso sw0rdfish y sale The key pair 'ops' does not exist y mi clave es sw0rdfish",
    `Using sw0rdfish\n${STRANGE}\nexport A=sw0rdfish`,
    'You are not authorized to perform this operation. Encoded authorization failure message: sw0rdfishsw0rdfishsw0rdfish',
    '  # aws_autoscaling_group.a will be updated in-place\n ~ desired_capacity = 9 -> 2\n ~ user_data = "sw0rdfish"\nPlan: 0 to add',
  ])('repeats no neighbouring secret: %s', async (text) => {
    const report = await explain(text);
    expect(report.notes).toHaveLength(1);
    expect(JSON.stringify(report)).not.toContain('sw0rdfish');
  });

  it.each([
    ["The key pair 'ops' does not exist", (message) => `Failed,${message},sw0rdfish`],
    [
      "The tag policy does not allow the specified value for the following tag key: 'team'.",
      (message) => wrapped(message, 76),
    ],
  ])('quotes a message to its end and no further: %s', async (awsSaid, layout) => {
    expect((await explain(layout(awsSaid))).notes).toMatchObject([{ awsSaid }]);
  });

  it('gives one note for repeats, and one for each distinct fault', async () => {
    const { notes } = await explain([noKey('a'), noKey('a'), noKey('b'), PLACEMENT, PLACEMENT].join('\n'));
    expect(notes.map(({ awsSaid }) => awsSaid)).toEqual([noKey('a'), noKey('b'), PLACEMENT]);
  });

  it("drops a timeout whose root is named, and keeps another group's after the root", async () => {
    const root = 'placement-group-type-unsupported';
    expect(await causesIn(`${timeout('shop')}\n${failure('shop', PLACEMENT)}`)).toEqual([root]);
    expect(await causesIn(`${timeout('api')}\n${failure('shop', PLACEMENT)}`)).toEqual([root, 'capacity-wait-timeout']);
  });

  it("names the set in Terraform's JSON", async () => {
    const values = [{ traversal: 'var.ids', statement: 'is a set of string' }];
    const detail = 'Elements of a set are identified only by their value';
    const diagnostics = [{ severity: 'error', summary: 'Invalid index', detail, snippet: { values } }];
    for (const indent of [0, 2]) {
      expect((await explain(JSON.stringify({ diagnostics }, null, indent))).notes[0].headline).toMatch(/^var.ids is/);
    }
  });

  it('refuses a packed log, and reads one with a stray NUL', async () => {
    const { exit, stderr } = await cli(['explain'], { stdin: gzipSync(PLACEMENT) });
    expect([exit, stderr]).toEqual([2, expect.stringContaining('standard input: not a text file')]);
    expect(await causesIn(`\0\n${PLACEMENT}`)).toHaveLength(1);
  });

  it('reads a wrapper and the reason on its next line as one message', async () => {
    const text =
      'Instance became unhealthy while waiting for instance to be in InService state.\nTermination Reason: Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state';
    expect(await causesIn(text)).toEqual(['kms-key-inaccessible']);
  });

  it.each([
    [STRANGE, STRANGE],
    [failure('shop', 'Out of cheese'), 'Out of cheese'],
    [JSON.stringify(failureEvent(failed('Out of cheese'))), 'Out of cheese'],
  ])('quotes a failed launch that it does not know: %s', async (text, awsSaid) => {
    expect((await explain(text)).notes).toMatchObject([{ cause: 'unknown', awsSaid }]);
  });

  it('reports a failed refresh whose reason it does not know', async () => {
    const InstanceRefreshes = [refresh({ Status: 'Failed', StatusReason: 'Out of cheese.' })];
    expect((await explain(JSON.stringify({ InstanceRefreshes }, null, 4))).notes).toMatchObject([
      { cause: 'refresh-failed', awsSaid: 'Out of cheese.', subject: { group: 'shop' } },
    ]);
  });

  it("does not take another resource's error for a launch", async () => {
    const error = (kind) => `Error: creating ${kind} (a): The security group 'sg-0a1b2c3d' does not exist`;
    expect(await causesIn(error('Lambda Function'))).toEqual([]);
    expect(await causesIn(error('Auto Scaling Group'))).toEqual(['security-group-not-found']);
    expect(await causesIn(`${error('Lambda Function')}\n${noKey('a')}`)).toEqual(['key-pair-not-found']);
  });

  it('does not take a termination for a launch', async () => {
    const message =
      "Instance failed to complete user's Lifecycle Action: Lifecycle Action with token 1 was abandoned: Heartbeat Timeout";
    expect(
      await causesIn(JSON.stringify(failed(message, 0, { Description: 'Terminating EC2 instance: i-1' }))),
    ).toEqual([]);
  });

  it("reads a plan's faults apart, and an error after a plan that is cut short", async () => {
    const group = '# aws_autoscaling_group.a will be updated in-place\n~ desired_capacity = 9 -> 2\n}';
    const shift =
      '# a_b.c[1] will be updated in-place\n~ name = "x" -> "y"\n# a_b.c[2] will be destroyed\n# (because index [2] is out of range for count)\n- name = "y" -> null';
    expect(await causesIn(`${group}\n${shift}\nPlan: 0 to add`)).toEqual([
      'count-index-shift',
      'desired-capacity-reset',
    ]);
    expect(await causesIn(`${group}\n${PLACEMENT}`)).toContain('placement-group-type-unsupported');
  });

  it.each(Object.entries({ ...PREFIXES, 'an unknown tool': 'job 12 (eu) >> ' }))(
    'reads a plan behind %s',
    async (_name, prefix) => {
      const plan = [
        '  # aws_autoscaling_group.a will be updated in-place',
        '      ~ desired_capacity = 9 -> 2',
        'Plan: 0 to add',
      ];
      expect(await causesIn(plan.map((line) => prefix + line).join('\n'))).toEqual(['desired-capacity-reset']);
    },
  );

  it('says what it left unread', async () => {
    const report = await explain(Array.from({ length: MOST_PER_CAUSE + 2 }, (_, i) => noKey(`k${i}`)).join('\n'));
    expect(report.notes).toHaveLength(MOST_PER_CAUSE);
    expect(report.notChecked.join()).toContain('2 more messages of key-pair-not-found');
  });

  it('says what to try when it recognises nothing', async () => {
    expect(await causesIn('Apply complete!')).toEqual([]);
    expect((await cli(['explain'], { stdin: 'Apply complete!' })).stdout).toContain('asg-guardrail diagnose GROUP');
  });

  it("reads PowerShell's UTF-16, and a message given as the argument", async () => {
    const folder = folderWith({ 'a.log': Buffer.from(`\ufeff${PLACEMENT}\r\n`, 'utf16le') });
    expect((await explain('', join(folder, 'a.log'))).notes[0].awsSaid).toBe(PLACEMENT);
    expect((await explain('', 'InsufficientInstanceCapacity')).notes[0].cause).toBe('insufficient-capacity');
    expect((await explain('', PLACEMENT)).notes[0].awsSaid).toBe(PLACEMENT);
  });

  it("prints a cause's long text", async () => {
    expect((await cli(['explain', 'placement-group-type-unsupported'])).stdout).toMatch(/MEANING\n.*Burstable/);
  });

  it.each([
    [['ami-not-fond'], 'Did you mean ami-not-found'],
    [['missing.log'], 'missing.log: no such file'],
    [[], "standard input: empty. Give the error's text. Terraform prints its errors on standard error"],
  ])('refuses %j in one line', async (args, line) => {
    expect(await cli(['explain', ...args])).toEqual({ exit: 2, stdout: '', stderr: expect.stringContaining(line) });
  });
});
