import {
  AutoScalingClient,
  CreateAutoScalingGroupCommand,
  DescribeAutoScalingGroupsCommand,
  SetInstanceHealthCommand,
  UpdateAutoScalingGroupCommand,
} from '@aws-sdk/client-auto-scaling';
import {
  CreateLaunchTemplateCommand,
  DescribeImagesCommand,
  DescribeSubnetsCommand,
  EC2Client,
} from '@aws-sdk/client-ec2';
import {
  CreateEventBusCommand,
  EventBridgeClient,
  PutRuleCommand,
  PutTargetsCommand,
} from '@aws-sdk/client-eventbridge';
import { CreateTopicCommand, SNSClient } from '@aws-sdk/client-sns';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { beforeAll, describe, expect, it } from 'vitest';
import { GUARDRAIL_SOURCE, LAUNCH_FAILED, NOTE_EVENT, TERMINATED } from '../../core/model/events.js';
import { event, sweepEvent, USER_DATA } from '../support/account.js';
import { createQueue, deploy, listenTo, putEvents, takeAll } from './support/deploy.js';
import { useMoto } from './support/moto.js';
import { useSynth } from './support/synth.js';
import { runProgram } from './support/tools.js';

// moto's images boot only by UEFI, which would be a second fault on t2.micro.
const MESSAGE = "Placement groups may not be used with instances of type 't3.micro'. Launching EC2 instance failed.";
const [OPS, SHOP] = ['ops@example.com', 'shop@example.com'];

useMoto();
const synth = useSynth();
const given = {};

async function listenToBus(Name) {
  const events = new EventBridgeClient();
  const { EventBusArn } = await events.send(new CreateEventBusCommand({ Name }));
  const { url, arn } = await createQueue(Name);
  const EventPattern = JSON.stringify({ source: [GUARDRAIL_SOURCE] });
  await events.send(new PutRuleCommand({ Name, EventBusName: Name, EventPattern }));
  await events.send(new PutTargetsCommand({ Rule: Name, EventBusName: Name, Targets: [{ Id: 'queue', Arn: arn }] }));
  return { arn: EventBusArn, take: async () => (await takeAll(url)).map((body) => JSON.parse(body)) };
}

beforeAll(async () => {
  const { TopicArn } = await new SNSClient().send(new CreateTopicCommand({ Name: 'chat' }));
  given.takeChat = await listenTo(TopicArn, 'chat');
  given.bus = await listenToBus('central');
  const owners = JSON.stringify({ shop: SHOP });
  const context = { email: OPS, ownerTag: 'team', owners, chatTopicArn: TopicArn, eventBus: given.bus.arn };
  given.stack = await deploy(await synth({ ...context, recoverySeconds: 0 }));
});

async function createTemplate(LaunchTemplateName, data) {
  const ec2 = new EC2Client();
  const { Images } = await ec2.send(new DescribeImagesCommand({ Owners: ['amazon'] }));
  const { ImageId } = Images.find((image) => image.Architecture === 'x86_64');
  const LaunchTemplateData = { ImageId, InstanceType: 't3.micro', UserData: USER_DATA, ...data };
  await ec2.send(new CreateLaunchTemplateCommand({ LaunchTemplateName, LaunchTemplateData }));
  return { LaunchTemplateName, Version: '1' };
}

/** No launch ever fails in moto, so a group is made short by marking its instances unhealthy. */
async function setHealth(name, HealthStatus) {
  const client = new AutoScalingClient();
  const answer = await client.send(new DescribeAutoScalingGroupsCommand({ AutoScalingGroupNames: [name] }));
  for (const { InstanceId } of answer.AutoScalingGroups[0].Instances) {
    await client.send(new SetInstanceHealthCommand({ InstanceId, HealthStatus }));
  }
}

async function createFailingGroup(name, Tags) {
  const { Subnets } = await new EC2Client().send(new DescribeSubnetsCommand({}));
  await new AutoScalingClient().send(
    new CreateAutoScalingGroupCommand({
      AutoScalingGroupName: name,
      LaunchTemplate: await createTemplate(name, { Placement: { GroupName: 'close-together' } }),
      VPCZoneIdentifier: Subnets[0].SubnetId,
      MinSize: 2,
      MaxSize: 4,
      DesiredCapacity: 2,
      Tags,
    }),
  );
  await setHealth(name, 'Unhealthy');
}

const failure = (AutoScalingGroupName) =>
  event(LAUNCH_FAILED, 0, {
    AutoScalingGroupName,
    ActivityId: crypto.randomUUID(),
    StatusCode: 'Failed',
    StatusMessage: MESSAGE,
    StartTime: new Date().toISOString(),
  });

async function doctor(...args) {
  const { exit, stdout } = await runProgram(process.execPath, [
    'dist/cli/main.js',
    'doctor',
    '--format',
    'json',
    ...args,
  ]);
  return { exit, ...Object.fromEntries(JSON.parse(stdout).checks.map(({ check, status }) => [check, status])) };
}

// These tests are the steps of one story, on one stack.
describe('the synthesized stack', () => {
  it('lets ordinary scaling pass by', async () => {
    await putEvents(
      event('EC2 Instance Launch Successful', 0),
      event(TERMINATED, 0, { Cause: 'a monitor alarm low in state ALARM triggered policy in' }),
    );
    expect(await takeAll(given.stack.config.queueUrl)).toEqual([]);
  });

  it('queues a refresh event, and a termination for a failed health check', async () => {
    await putEvents(
      event('EC2 Auto Scaling Instance Refresh Failed', 0),
      event(TERMINATED, 0, { Cause: 'an instance was taken out of service in response to an ELB system health check' }),
    );
    expect(await takeAll(given.stack.config.queueUrl)).toHaveLength(2);
  });

  it("turns failed launches into one mail to the group's owner, one chat message and an event", async () => {
    await createFailingGroup('web', [{ Key: 'team', Value: 'shop' }]);
    await putEvents(failure('web'), failure('web'));
    const { bodies, failed, logs } = await given.stack.poll('Examine');
    expect([bodies.length, failed]).toEqual([2, []]);

    const mails = await given.stack.takeMails();
    expect(mails.map(({ to }) => to)).toEqual([SHOP]);
    const [{ Subject, Message, MessageAttributes }] = mails;
    expect(Subject).toMatch(/^\[ERROR \d{12} #\w{8}\] web has 0 of 2( instances)?: t3\.micro/);
    expect(Message).toContain(MESSAGE);
    expect(Message).toContain('FIX 1');
    expect(MessageAttributes.severity.Value).toBe('error');

    const chat = await given.takeChat();
    expect(chat.map((one) => JSON.parse(one.Message).source)).toEqual(['custom']);
    const events = await given.bus.take();
    expect(events.map((one) => one['detail-type'])).toEqual([NOTE_EVENT]);
    expect(JSON.stringify(events)).toContain('"cause":"placement-group-type-unsupported"');

    // moto has no placement groups. The note must go out all the same, and must not call the group deleted.
    expect(logs.find((line) => line.group === 'web').notChecked.join()).toContain('placement group');
    expect(Message).not.toMatch(/does not exist|deleted/);
    expect(JSON.stringify([mails, chat, events, logs])).not.toContain(USER_DATA);
  });

  it('remembers the incident in the table, so a new process does not mail it again', async () => {
    await putEvents(failure('web'));
    expect((await given.stack.poll('Examine')).bodies).toHaveLength(1);
    expect(await given.stack.takeMails()).toEqual([]);
  });

  it('finds the recovery by a sweep, and sends one closing mail', async () => {
    const LaunchTemplate = await createTemplate('web-fixed', {});
    await new AutoScalingClient().send(
      new UpdateAutoScalingGroupCommand({ AutoScalingGroupName: 'web', LaunchTemplate }),
    );
    await setHealth('web', 'Healthy');
    await given.stack.invoke('Sweep', sweepEvent(0));
    expect((await given.stack.poll('Examine')).bodies).toHaveLength(1);
    const mails = await given.stack.takeMails();
    expect(mails.map((mail) => [mail.to, mail.MessageAttributes.kind.Value])).toEqual([[SHOP, 'closed']]);
  });

  it('counts a sweep in the very metric that the alarm watches', async () => {
    const { logs } = await given.stack.invoke('Sweep', sweepEvent(0));
    const alarm = Object.values(given.stack.template.Resources).find(
      (one) => one.Properties.TreatMissingData === 'breaching',
    );
    const { Namespace, MetricName, Dimensions } = alarm.Properties;
    const line = logs.find((one) => MetricName in one);
    const [metrics] = line._aws.CloudWatchMetrics;
    expect(metrics.Namespace).toBe(Namespace);
    expect(metrics.Dimensions.map((names) => names.map((Name) => ({ Name, Value: line[Name] })))).toEqual([Dimensions]);
  });

  it('is found sound by doctor, whose sample reaches the fallback address', async () => {
    expect(await doctor('--send-sample')).toEqual({
      exit: 0,
      ...{ stack: 'ok', rules: 'ok', queue: 'ok', 'dead-letters': 'ok', sweep: 'ok' },
      ...{ mail: 'ok', chat: 'ok', 'alarm-mail': 'ok', sample: 'ok' },
    });
    await given.stack.poll('Examine');
    expect(await given.stack.takeMails()).toMatchObject([{ to: OPS, Subject: expect.stringMatching(/^Sample: /) }]);
  });

  it('sets a malformed message aside, and still mails the fallback address about a group with no owner', async () => {
    const { queueUrl, deadLetterQueueUrl } = given.stack.config;
    await createFailingGroup('batch', []);
    await new SQSClient({ useQueueUrlAsEndpoint: false }).send(
      new SendMessageCommand({ QueueUrl: queueUrl, MessageBody: '{"cut off' }),
    );
    await putEvents(failure('batch'));
    expect((await given.stack.poll('Examine')).failed).toEqual([]);
    expect(await given.stack.takeMails()).toMatchObject([{ to: OPS, Subject: expect.stringMatching(/\] batch /) }]);
    expect(await doctor()).toMatchObject({ exit: 1, 'dead-letters': 'error' });
    expect(await takeAll(deadLetterQueueUrl)).toEqual(['{"cut off']);
  });
});

it.each([
  [{ reset: 'email,owners,ownerTag' }, 'Nobody would get the mails. Set email (-c email=you@example.com) or topicArn.'],
  [{ email: 'ops' }, 'asg-guardrail: email must be an address like you@example.com, but it is "ops".'],
])('fails `cdk synth` with %j, and says why', async (context, message) => {
  // The first synth has made the build.
  const { exit, stderr } = await synth(context);
  expect(exit).not.toBe(0);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
