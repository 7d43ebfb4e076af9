import { readFileSync } from 'node:fs';
import {
  AutoScalingClient,
  CreateAutoScalingGroupCommand,
  DescribeAutoScalingGroupsCommand,
} from '@aws-sdk/client-auto-scaling';
import {
  CreateLaunchTemplateCommand,
  DescribeImagesCommand,
  DescribeSubnetsCommand,
  EC2Client,
  StartInstancesCommand,
  StopInstancesCommand,
} from '@aws-sdk/client-ec2';
import { CreateTargetGroupCommand, ElasticLoadBalancingV2Client } from '@aws-sdk/client-elastic-load-balancing-v2';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { GetParametersByPathCommand, SSMClient } from '@aws-sdk/client-ssm';
import { beforeAll, expect, it } from 'vitest';
import { lookRequest } from '../../functions/incidents/trigger.js';
import { instanceId, sweepEvent } from '../support/account.js';
import { deploy } from './support/deploy.js';
import { useHistoryProxy } from './support/history-proxy.js';
import { MOTO_ACCOUNT, MOTO_REGION, useMoto } from './support/moto.js';
import { useSynth } from './support/synth.js';
import { AWS_PROVIDER, workspace } from './support/terraform.js';

const history = useHistoryProxy(useMoto());
const synth = useSynth();
const given = {};

beforeAll(async () => {
  given.stack = await deploy(await synth({ email: 'ops@example.com', tuning: 'apply' }));
});

const send = (QueueUrl, MessageBody) =>
  new SQSClient({ useQueueUrlAsEndpoint: false }).send(new SendMessageCommand({ QueueUrl, MessageBody }));
const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString();

function activity(AutoScalingGroupName, verb, id, startedAgo, took, Cause = 'It was time.') {
  const Description = `${verb} EC2 instance: ${id}`;
  const times = { StartTime: ago(startedAgo), EndTime: ago(startedAgo - took) };
  return {
    ActivityId: crypto.randomUUID(),
    AutoScalingGroupName,
    Description,
    Cause,
    StatusCode: 'Successful',
    ...times,
  };
}

async function describeGroup(name) {
  const { AutoScalingGroups } = await new AutoScalingClient().send(
    new DescribeAutoScalingGroupsCommand({ AutoScalingGroupNames: [name] }),
  );
  return AutoScalingGroups[0];
}

async function createGroup(name, tag, fields = {}) {
  const ec2 = new EC2Client();
  const { Images } = await ec2.send(new DescribeImagesCommand({ Owners: ['amazon'] }));
  const { Subnets } = await ec2.send(new DescribeSubnetsCommand({}));
  const LaunchTemplateName = crypto.randomUUID();
  const LaunchTemplateData = {
    ImageId: Images.find((image) => image.Architecture === 'x86_64').ImageId,
    InstanceType: 't2.micro',
  };
  await ec2.send(new CreateLaunchTemplateCommand({ LaunchTemplateName, LaunchTemplateData }));
  await new AutoScalingClient().send(
    new CreateAutoScalingGroupCommand({
      AutoScalingGroupName: name,
      LaunchTemplate: { LaunchTemplateName, Version: '1' },
      VPCZoneIdentifier: Subnets[0].SubnetId,
      MinSize: 1,
      MaxSize: 3,
      Tags: tag ? [{ Key: 'asg-guardrail:tune', Value: tag }] : [],
      ...fields,
    }),
  );
  return describeGroup(name);
}

async function drain(name) {
  for (let batch = await given.stack.poll(name); batch.bodies.length > 0; batch = await given.stack.poll(name)) {
    expect(batch.failed, JSON.stringify(batch.logs)).toEqual([]);
  }
}

const slowLaunches = (name) =>
  Array.from({ length: 30 }, (_, i) => activity(name, 'Launching a new', instanceId(i), 3600 * (i + 1), 700 + i));

async function sweepAndPublish() {
  await given.stack.invoke('Sweep', sweepEvent(0));
  await drain('Examine');
  await drain('Tune');
}

async function publishedWait(Path) {
  const { Parameters } = await new SSMClient().send(new GetParametersByPathCommand({ Path }));
  return Parameters.find(({ Name }) => Name === `${Path}/wait_for_capacity_timeout`)?.Value;
}

it("a name_prefix group keeps its published wait when it is replaced, by the manual's own lines", async () => {
  const [, lines] = /```hcl\n([\s\S]*?)```/.exec(readFileSync('docs/tuning.md', 'utf8'));
  const { LaunchTemplate, VPCZoneIdentifier } = await createGroup('model');
  const settings = `min_size = 0
  max_size = 3
  vpc_zone_identifier = ["${VPCZoneIdentifier}"]
  launch_template {
    name = "${LaunchTemplate.LaunchTemplateName}"
  }`;
  const terraform = await workspace({
    'main.tf': `${AWS_PROVIDER}
${lines.replace('# Your other settings go here.', settings).replace('= "web"', '= "slow java 本番"')}
output "group" { value = "\${aws_autoscaling_group.web.name} waits \${aws_autoscaling_group.web.wait_for_capacity_timeout}" }`,
  });
  const applied = async (...more) => {
    const [, name, wait] = /^group = "(\S+) waits (\w+)"/m.exec(await terraform.apply('-no-color', ...more));
    return { name, wait };
  };
  const first = await applied();
  expect(first.wait).toBe('10m');

  history.activities.push(...slowLaunches(first.name));
  await sweepAndPublish();
  const measured = await publishedWait(`/asg-guardrail/${first.name}`);
  expect(Number.parseInt(measured, 10) * 60).toBeGreaterThan(729);
  expect(Number.parseInt(measured, 10) * 60).toBeLessThan(3 * 729);

  const second = await applied('-replace=aws_autoscaling_group.web');
  expect(second.name).not.toBe(first.name);
  expect(second.wait).toBe(measured);

  // The new group has no history, so it publishes a default under its name alone.
  await sweepAndPublish();
  expect(await publishedWait(`/asg-guardrail/${second.name}`)).toBe('10m');
  expect(await applied()).toEqual(second);
  expect(await given.stack.takeMails()).toEqual([]);
});

/** A group that loses each new instance to its load balancer's check. The one that it has now is 200 s old. */
async function createLoopingGroup(name, tag) {
  const { Subnets } = await new EC2Client().send(new DescribeSubnetsCommand({}));
  const targets = new CreateTargetGroupCommand({ Name: name, Protocol: 'HTTP', Port: 80, VpcId: Subnets[0].VpcId });
  const { TargetGroups } = await new ElasticLoadBalancingV2Client().send(targets);
  const group = await createGroup(name, tag, {
    HealthCheckType: 'ELB',
    HealthCheckGracePeriod: 60,
    TargetGroupARNs: [TargetGroups[0].TargetGroupArn],
  });
  const failedCheck = 'an instance was taken out of service in response to an ELB system health check failure.';
  history.activities.push(
    activity(name, 'Launching a new', group.Instances[0].InstanceId, 230, 30),
    ...[1, 2, 3].flatMap((n) => [
      activity(name, 'Terminating', instanceId(n), 60 + 180 * n, 5, failedCheck),
      activity(name, 'Launching a new', instanceId(n), 230 + 180 * n, 30),
    ]),
  );
  return group;
}

it('apply raises the grace period of a tagged group, changes no other field, and leaves an untagged group alone', async () => {
  const before = [await createLoopingGroup('tagged', 'apply'), await createLoopingGroup('untagged')];
  const InstanceIds = before.map(({ Instances }) => Instances[0].InstanceId);
  const { queueUrl, tuneQueueUrl } = given.stack.config;
  const look = async () => {
    for (const group of ['tagged', 'untagged'])
      await send(queueUrl, lookRequest({ account: MOTO_ACCOUNT, region: MOTO_REGION, group }));
    await drain('Examine');
    await drain('Tune');
  };
  history.writes.length = 0;

  // moto calls a target healthy whenever its instance runs, so a stop and a start stand for a slow boot.
  await new EC2Client().send(new StopInstancesCommand({ InstanceIds }));
  await look();
  expect(history.writes).toEqual([]);
  await new EC2Client().send(new StartInstancesCommand({ InstanceIds }));
  await look();
  // Even a request that names the untagged group does nothing.
  const raise = { setting: 'gracePeriod', from: 60, to: 600, reason: '', incident: 0 };
  await send(tuneQueueUrl, JSON.stringify({ group: 'untagged', parameters: { pause_time: 'PT1M' }, raise }));
  await look();

  const after = [await describeGroup('tagged'), await describeGroup('untagged')];
  const raised = after[0].HealthCheckGracePeriod;
  expect(raised).toBeGreaterThan(200);
  expect(after).toEqual([{ ...before[0], HealthCheckGracePeriod: raised }, before[1]]);
  expect(history.writes).toEqual([
    { Action: 'UpdateAutoScalingGroup', AutoScalingGroupName: 'tagged', HealthCheckGracePeriod: String(raised) },
  ]);
  expect(
    (await new SSMClient().send(new GetParametersByPathCommand({ Path: '/asg-guardrail/untagged' }))).Parameters,
  ).toEqual([]);

  const told = (await given.stack.takeMails()).filter(({ Message }) => Message.includes('wait-raised'));
  expect(told.map(({ Subject }) => Subject)).toEqual([
    expect.stringContaining('] tagged: asg-guardrail raised the grace period from 60 s'),
  ]);
  expect(told[0].Message).toContain(`+ health_check_grace_period = ${raised}`);
});
