// Whatever `check` does not read, it names.
import { describe, expect, test } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli.js';
import * as plans from '../support/plan.js';
import { expressionsOf } from '../support/settings.js';
import { clustered, read, ref, resource, stack, textOf } from '../support/templates.js';

const IMPORTED = { 'Fn::ImportValue': 'shared' };
const faulty = (group) => clustered({ data: { InstanceType: 't3.micro' }, group });
const tagged = (Value) => faulty({ Tags: [{ Key: 'asg-guardrail:ignore', Value, PropagateAtLaunch: false }] });
const unread = async (input, ...args) => (await cliJson(['check', '-', ...args], { stdin: textOf(input) })).notChecked;

describe('a group that its tag leaves out', () => {
  const NAMED = 'Farm: the whole group (left out by its tag asg-guardrail:ignore)';

  test.each(['text', 'json', 'sarif'])('is named in %s', async (format) => {
    const { exit, stdout } = await cli(['check', '-', '--format', format], { stdin: textOf(tagged('all')) });
    expect([exit, stdout]).toEqual([0, expect.stringContaining(NAMED)]);
  });

  test('is not counted as checked', async () => {
    const template = tagged('all');
    const summary = async () =>
      (await cli(['check', '-'], { stdin: textOf(template) })).stdout.trim().split('\n').at(-1);
    expect(await summary()).toBe('Checked 0 Auto Scaling groups in 1 file. A tag leaves out 1 group.');
    template.Resources.Other = stack().Resources.Farm;
    expect(await summary()).toMatch(/^Checked 1 Auto Scaling group in .* A tag leaves out 1 group\.$/);
  });
});

test('a cause that a tag or --ignore leaves out is named', async () => {
  const cause = 'placement-group-type-unsupported';
  expect(await unread(tagged(`${cause} sw0rdfish`))).toContain(
    `standard input Farm: ${cause} (left out by its tag asg-guardrail:ignore)`,
  );
  expect(await unread(faulty(), '--ignore', cause)).toContain(`${cause} (left out, as you asked)`);
});

test.each(['// why\n', '/* why */', '# why\n'])(
  'the comment %j hides no property of a JSON template',
  async (comment) => {
    const stdin = textOf(faulty()).replace(/"(PlacementGroup|InstanceType|Strategy)":/g, `${comment} $&`);
    expect((await cliJson(['check', '-'], { stdin })).notes).toMatchObject([
      { cause: 'placement-group-type-unsupported' },
    ]);
  },
);

describe('a template', () => {
  const { Farm, ...others } = faulty().Resources;
  const MISPLACED = /the group on line \d+ \(it does not become a resource/;

  test.each([
    ['a misspelled type', { Resources: { Farm: { ...Farm, Type: 'AWS::Autoscaling::AutoscalingGroup' } } }, MISPLACED],
    ['a group beside Resources', { Resources: others, Farm }, MISPLACED],
    ['a group inside another resource', { Resources: { Node: { ...others.Node, Farm } } }, MISPLACED],
    ['a loop with no list', { Resources: { 'Fn::ForEach::A': ['A', { Farm }] } }, MISPLACED],
    ['a loop that repeats an id', { Resources: { 'Fn::ForEach::A': ['A', ['x', 'y'], { Farm }] } }, /all but the last/],
    ['a stack set', { Resources: { All: resource('CloudFormation::StackSet') } }, /the stack set All/],
    ['a SAM application', { Resources: { App: resource('Serverless::Application') } }, /the nested stack App/],
    [
      'a hook whose group is not known',
      stack({ resources: { Warm: resource('AutoScaling::LifecycleHook', { AutoScalingGroupName: IMPORTED }) } }),
      /which group Warm is for/,
    ],
  ])('with %s says so', async (_, template, line) => {
    expect((await unread(template)).join('\n')).toMatch(line);
  });

  test('that only names the type, or keeps an anchor in Metadata, lists nothing', () => {
    const resources = { Rule: resource('Config::ConfigRule', { Scope: { ComplianceResourceTypes: [Farm.Type] } }) };
    expect(read(stack({ resources, Metadata: { Farm } })).notChecked).toEqual([]);
  });
});

describe('a cdk.out folder', () => {
  const artifacts = { A: { type: 'aws:cloudformation:stack', properties: { templateFile: 'A.template.json' } } };
  const check = (template, more) =>
    cli(['check', folderWith({ 'manifest.json': { artifacts, ...more }, 'A.template.json': template })]);

  test('names a nested stack that it does not hold, and lookups that are not made', async () => {
    const { stdout } = await check({ Resources: { In: resource('CloudFormation::Stack') } }, { missing: [{}] });
    expect(stdout).toMatch(/the nested stack In.*\n.*dummy values/);
  });

  test.each([[[]], [{ Resources: [] }]])('refuses the template %j', async (template) => {
    expect(await check(template)).toMatchObject({ exit: 2, stderr: expect.stringContaining('not a template') });
  });
});

describe('a plan', () => {
  const dynamic = (block) => [
    plans.created('aws_launch_template.node', { name: 'node', [block]: plans.UNKNOWN }),
    plans.created('aws_autoscaling_group.farm', { launch_template: [{ name: 'node' }], [block]: plans.UNKNOWN }),
  ];
  const root = { resources: dynamic('').map(({ address }) => ({ address, expressions: {} })) };

  test.each([
    [plans.plan([plans.created('awscc_autoscaling_auto_scaling_group.a', {})]), 'only groups of the aws provider'],
    [plans.plan([plans.created('aws_cloudformation_stack.a', {})]), 'aws_cloudformation_stack.a (check its own'],
    [plans.plan(undefined, { planned_values: { root_module: { resources: [{}] } } }), 'no resource_changes'],
    ...['block_device_mappings', 'placement', 'tag'].map((block) => [
      plans.plan(dynamic(block), { root }),
      `.${block} (known only after apply)`,
    ]),
  ])('%#: names what it does not show', async (plan, line) => {
    expect((await unread(plan)).join('\n')).toContain(line);
  });
});

/** Each way to put `hide(value)` in place of one value of the tree, with that value's key. */
function* withOneHidden(tree, hide) {
  for (const [key, value] of Object.entries(tree)) {
    const put = (inner) => (Array.isArray(tree) ? tree.with(Number(key), inner) : { ...tree, [key]: inner });
    if (typeof value !== 'object') yield [key, put(hide(value))];
    else for (const [name, inner] of withOneHidden(value, hide)) yield [/^\d/.test(name) ? key : name, put(inner)];
  }
}

// The settings table has its own test. These are the values that causes read and that no fix changes.
describe('every other value that a cause reads is listed when it is withheld', () => {
  const TEMPLATE = {
    group: {
      DesiredCapacityType: 'units',
      ServiceLinkedRoleARN: 'arn:role',
      InstanceMaintenancePolicy: { MinHealthyPercentage: 90, MaxHealthyPercentage: 120 },
      Tags: [{ Key: 'team', PropagateAtLaunch: true }],
      TrafficSources: [{ Type: 'elbv2', Identifier: 'arn:web' }],
      LifecycleHookSpecificationList: [{ LifecycleTransition: 'LAUNCHING', DefaultResult: 'CONTINUE' }],
    },
    data: {
      BlockDeviceMappings: [
        { DeviceName: '/dev/sdf', Ebs: { VolumeType: 'io2', Iops: 100, Encrypted: true, SnapshotId: 'snap-1' } },
        { DeviceName: '/dev/sdg', VirtualName: 'ephemeral0', NoDevice: 'false' },
      ],
      InstanceMarketOptions: { MarketType: 'spot' },
      NetworkInterfaces: [{ NetworkInterfaceId: 'eni-1' }, { NetworkInterfaceId: 'eni-2' }],
      TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'team' }] }],
    },
    subnet: { VpcId: 'vpc-1', AvailabilityZone: 'eu-west-1a' },
    targets: { VpcId: 'vpc-1', TargetType: 'instance', HealthCheckIntervalSeconds: 10, UnhealthyThresholdCount: 3 },
  };
  const inTemplate = ({ group, data, subnet, targets }) => {
    const resources = {
      Net: resource('EC2::Subnet', subnet),
      Web: resource('ElasticLoadBalancingV2::TargetGroup', targets),
    };
    const links = { VPCZoneIdentifier: [ref('Net')], TargetGroupARNs: [ref('Web')] };
    return read(stack({ group: { ...group, ...links }, data, resources })).snapshots[0].notChecked.join('\n');
  };

  const PLAN = {
    'aws_autoscaling_group.farm': {
      desired_capacity_type: 'units',
      service_linked_role_arn: 'arn:role',
      min_elb_capacity: 2,
      instance_maintenance_policy: [{ min_healthy_percentage: 90, max_healthy_percentage: 120 }],
      instance_refresh: [{ strategy: 'Rolling' }],
      tag: [{ key: 'team', propagate_at_launch: true }],
      traffic_source: [{ type: 'elbv2', identifier: 'arn:other' }],
      initial_lifecycle_hook: [{ lifecycle_transition: 'LAUNCHING', default_result: 'CONTINUE' }],
    },
    'aws_launch_template.node': {
      block_device_mappings: [
        { device_name: '/dev/sdf', ebs: [{ volume_type: 'io2', iops: 100, encrypted: true, snapshot_id: 'snap-1' }] },
        { device_name: '/dev/sdg', virtual_name: 'ephemeral0', no_device: '' },
      ],
      instance_market_options: [{ market_type: 'spot' }],
      tag_specifications: [{ resource_type: 'instance' }],
    },
    'aws_subnet.net': { vpc_id: 'vpc-1', availability_zone: 'eu-west-1a' },
    'aws_placement_group.rack': { strategy: 'spread', spread_level: 'rack' },
    'aws_lb_target_group.web': { target_type: 'instance', health_check: [{ interval: 10, unhealthy_threshold: 3 }] },
  };
  const LINKS = {
    launch_template: [{ name: 'node' }],
    vpc_zone_identifier: ['net'],
    placement_group: 'rack',
    target_group_arns: ['web'],
  };
  const inPlan = (tree) => {
    const all = Object.entries(tree).map(([address, own]) => [
      address,
      { ...own, ...LINKS, name: address.split('.')[1] },
    ]);
    const resources = all.map(([address, values]) => ({ address, expressions: expressionsOf(values) }));
    const changes = all.map(([address, values]) => plans.created(address, values));
    return plans.read(plans.plan(changes, { root: { resources } })).snapshots[0].notChecked.join('\n');
  };

  test.each([
    ['imported into a template', TEMPLATE, () => IMPORTED, inTemplate],
    ['sensitive in a plan', PLAN, plans.sensitive, inPlan],
    ['unknown in a plan', PLAN, () => plans.UNKNOWN, inPlan],
  ])('%s', (_, tree, hide, listing) => {
    expect(listing(tree)).toBe('');
    const unlisted = [...withOneHidden(tree, hide)].filter(([key, one]) => !listing(one).includes(key));
    expect(unlisted.map(([key]) => key)).toEqual([]);
  });
});
