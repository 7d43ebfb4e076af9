import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { writeSnippet } from '../../../core/dialects/snippet.js';
import { DIALECTS } from '../../../core/model/dialect.js';
import { emptySnapshot } from '../../../core/model/snapshot.js';
import { group, IMAGE, mixed, refresh, TEMPLATE, template } from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';

const snippetOf = async (dialect, changes, keys) => writeSnippet(changes, (await lookAt(keys, { dialect })).snapshot);
/** The file as it would be after the diff. */
const applied = (snippet) =>
  snippet
    .split('\n')
    .filter((line) => /^[ +] /.test(line))
    .map((line) => line.slice(2))
    .join('\n');

const TYPE = { setting: 'instanceType', of: 'shop', from: 't2.micro', to: 'c5a.large' };
const VOLUME = { setting: 'volumeSize', of: 'shop', device: '/dev/xvda', from: 8, to: 30 };
const TYPES = { setting: 'instanceTypes', of: 'shop', from: ['m5.large', 't2.micro'], to: ['m5.large', 'c5a.large'] };
const CONFIGURED = {
  AutoScalingGroups: [group({ LaunchTemplate: undefined, LaunchConfigurationName: 'shop' })],
  LaunchConfigurations: [{ LaunchConfigurationName: 'shop', ImageId: IMAGE, InstanceType: 't2.micro' }],
};
const MIXED = { AutoScalingGroups: [group(mixed(['m5.large', 't2.micro']))] };

describe('Terraform', () => {
  it('names each resource that a fix touches', async () => {
    expect(await snippetOf('terraform', [TYPE, { setting: 'placementGroup', from: 'near', to: null }])).toBe(
      [
        '# In the aws_launch_template of "shop":',
        '- instance_type = "t2.micro"',
        '+ instance_type = "c5a.large"',
        '# In the aws_autoscaling_group of "shop":',
        '- placement_group = "near"',
      ].join('\n'),
    );
  });

  it.each([
    [VOLUME, undefined, 'block_device_mappings {\n  device_name = "/dev/xvda"\n  ebs {\n    volume_size = 30\n  }\n}'],
    [VOLUME, CONFIGURED, 'root_block_device {\n  volume_size = 30\n}'],
    [
      { setting: 'placementGroup', of: 'shop', from: null, to: 'pg-0123456789abcdef0' },
      undefined,
      'placement {\n  group_id = "pg-0123456789abcdef0"\n}',
    ],
    [
      { setting: 'instanceProfile', of: 'shop', from: 'a', to: 'arn:aws:iam::1:instance-profile/b' },
      undefined,
      'iam_instance_profile {\n  arn = "arn:aws:iam::1:instance-profile/b"\n}',
    ],
    [{ setting: 'capacityWait', from: null, to: 1020 }, undefined, 'wait_for_capacity_timeout = "17m"'],
    [
      TYPES,
      MIXED,
      'mixed_instances_policy {\n  launch_template {\n    override { instance_type = "m5.large" }\n    override { instance_type = "c5a.large" }\n  }\n}',
    ],
  ])('writes %o', async (change, keys, text) => {
    expect(applied(await snippetOf('terraform', [change], keys))).toBe(text);
  });
});

describe('CloudFormation', () => {
  it.each([
    [
      VOLUME,
      undefined,
      { LaunchTemplateData: { BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { VolumeSize: 30 } }] } },
    ],
    [
      { setting: 'securityGroups', of: 'shop', networkInterface: 0, from: ['sg-1', 'sg-2'], to: ['sg-1'] },
      {
        LaunchTemplateVersions: [template({ SecurityGroupIds: [], NetworkInterfaces: [{ Groups: ['sg-1', 'sg-2'] }] })],
      },
      { LaunchTemplateData: { NetworkInterfaces: [{ Groups: ['sg-1'] }] } },
    ],
    [TYPE, CONFIGURED, { InstanceType: 'c5a.large' }],
    [
      TYPES,
      MIXED,
      {
        MixedInstancesPolicy: {
          LaunchTemplate: { Overrides: [{ InstanceType: 'm5.large' }, { InstanceType: 'c5a.large' }] },
        },
      },
    ],
    [{ setting: 'templateVersion', of: 'shop', from: '2', to: '1' }, undefined, { LaunchTemplate: { Version: '1' } }],
    [{ setting: 'keyName', of: 'shop', from: 'a', to: 'no' }, undefined, { LaunchTemplateData: { KeyName: 'no' } }],
    [
      { setting: 'signalTimeout', from: 300, to: 930 },
      undefined,
      { CreationPolicy: { ResourceSignal: { Timeout: 'PT15M30S' } } },
    ],
    [
      { setting: 'checkpointDelay', from: null, to: 300 },
      undefined,
      { UpdatePolicy: { AutoScalingInstanceRefresh: { Preferences: { CheckpointDelay: 300 } } } },
    ],
  ])('writes %o as YAML that means it', async (change, keys, value) => {
    expect(parse(applied(await snippetOf('cloudformation', [change], keys)), { version: '1.1' })).toEqual(value);
  });
});

it('opens a key of YAML once for two changes under it', async () => {
  const changes = [
    { setting: 'minHealthyPercentage', from: 90, to: 100 },
    { setting: 'maxHealthyPercentage', from: 210, to: 200 },
  ];
  expect(parse(applied(await snippetOf('cloudformation', changes)))).toEqual({
    UpdatePolicy: {
      AutoScalingInstanceRefresh: { Preferences: { MinHealthyPercentage: 100, MaxHealthyPercentage: 200 } },
    },
  });
});

describe('a resource that the same deploy creates', () => {
  const keep = (id) => [{ setting: 'subnets', from: [id, 'subnet-0b'], to: [id] }];

  it.each([
    ['module.app.aws_subnet.private[0]', 'aws_subnet.private[0].id'],
    ['aws_subnet.private["a"]', 'aws_subnet.private["a"].id /* passed in from its own module */'],
  ])('is a reference in a plan: %s', (address, text) => {
    const snapshot = emptySnapshot('plan', { address: 'module.app.aws_autoscaling_group.web' }, 'terraform');
    expect(applied(writeSnippet(keep(address), snapshot))).toBe(`vpc_zone_identifier = [${text}]`);
  });

  it('is a Ref in a template', () => {
    const snapshot = {
      ...emptySnapshot('template', {}, 'cloudformation'),
      subnets: { PrivateA: { state: 'known', value: {} } },
    };
    expect(writeSnippet(keep('PrivateA'), snapshot)).toContain(
      '- VPCZoneIdentifier: [!Ref PrivateA, subnet-0b]\n+ VPCZoneIdentifier: [!Ref PrivateA]',
    );
  });
});

describe('the CDK', () => {
  it.each([
    [TYPE, 'instanceType: new ec2.InstanceType("c5a.large"),'],
    [{ setting: 'hookHeartbeat', of: 'prepare', from: 60, to: 90 }, 'heartbeatTimeout: Duration.seconds(90),'],
    [
      { setting: 'placementGroup', from: 'near', to: null },
      '(group.node.defaultChild as CfnResource).addPropertyDeletionOverride("PlacementGroup");',
    ],
    [
      { setting: 'tenancy', of: 'shop', from: 'host', to: 'default' },
      '.addPropertyOverride("LaunchTemplateData.Placement.Tenancy", "default");',
    ],
  ])('writes %o', async (change, text) => {
    expect(applied(await snippetOf('cdk', [change]))).toContain(text);
  });
});

describe('the AWS CLI', () => {
  const at = (Version) => ({ AutoScalingGroups: [group({ LaunchTemplate: { ...TEMPLATE, Version } })] });

  it.each([
    ['1', /^aws autoscaling update-auto-scaling-group .*"Version":"'"\$version"'"}'$/],
    ['$Default', /^aws ec2 modify-launch-template .* --default-version "\$version"$/],
    ['$Latest', /^version=/],
  ])('makes a new template version, and a group at %s use it', async (version, last) => {
    const lines = (await snippetOf('cli', [TYPE], at(version))).split('\n');
    expect(lines[0]).toContain(`--source-version 1 --launch-template-data '{"InstanceType":"c5a.large"}'`);
    expect(lines.at(-1)).toMatch(last);
  });

  it('edits the old data to remove a field, since a source version cannot', async () => {
    expect(await snippetOf('cli', [{ setting: 'keyName', of: 'shop', from: 'k', to: null }])).toContain(
      "| jq 'del(.KeyName)')",
    );
  });

  it('removes only the last of two mappings for one device', async () => {
    expect(await snippetOf('cli', [{ setting: 'deviceName', of: 'shop', from: '/dev/sdf', to: null }])).toContain(
      `jq 'del(.BlockDeviceMappings[.BlockDeviceMappings | map(.DeviceName) | rindex("/dev/sdf")])'`,
    );
  });

  it("starts the next refresh with the last one's other preferences", async () => {
    const InstanceRefreshes = [refresh({ Preferences: { CheckpointPercentages: [50, 100], CheckpointDelay: 3600 } })];
    expect(
      await snippetOf('cli', [{ setting: 'checkpointDelay', from: 3600, to: 300 }], { InstanceRefreshes }),
    ).toContain(
      `--preferences '{"MinHealthyPercentage":90,"InstanceWarmup":60,"CheckpointPercentages":[50,100],"CheckpointDelay":300}'`,
    );
  });

  it.each([
    [{ setting: 'placementGroup', from: 'near', to: null }, "--placement-group ''"],
    [{ setting: 'subnets', from: ['a', 'b', 'c'], to: ['a', 'b'] }, '--vpc-zone-identifier a,b'],
    [
      { setting: 'targetGroups', from: ['a', 'b'], to: ['a'] },
      'detach-load-balancer-target-groups --auto-scaling-group-name shop --target-group-arns b',
    ],
    [
      { setting: 'suspendedProcesses', from: ['Launch'], to: [] },
      'resume-processes --auto-scaling-group-name shop --scaling-processes Launch',
    ],
  ])('writes %o', async (change, text) => {
    expect(await snippetOf('cli', [change])).toContain(text);
  });
});

it.each(DIALECTS)('as %s, writes a change for pasted text, which has no group or template', (dialect) => {
  const snippet = writeSnippet(
    [
      { ...TYPE, of: undefined },
      { ...TYPES, of: undefined },
      { setting: 'placementGroup', from: null, to: null },
    ],
    emptySnapshot('text', {}, dialect),
  );
  expect(snippet).toContain('c5a.large');
  expect(snippet).not.toMatch(/(?<!launchTemplate = )undefined|null/);
});
