import { expect, it } from 'vitest';
import {
  at,
  group,
  hook,
  IMAGE,
  image,
  instance,
  instances,
  launched,
  mixed,
  OFFERED,
  offerings,
  SECURITY_GROUP,
  SUBNET_A,
  SUBNET_B,
  subnet,
  TEMPLATE,
  tags,
  template,
  ZONE_A,
  ZONE_B,
} from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';

const OTHER_ACCOUNT = '111122223333';
const ARM_IMAGE = 'ami-0a64a64a64a64a641';
const ARM_TEMPLATE = { LaunchTemplateId: 'lt-0a64a64a64a64a641', LaunchTemplateName: 'shop-arm', Version: '1' };
const LOCAL_ZONE = 'eu-west-1-dub-1a';
const armImage = image({ ImageId: ARM_IMAGE, Architecture: 'arm64', BootMode: 'uefi' });

const running = (fields = {}, data = {}, keys = {}) => ({
  AutoScalingGroups: [group({ Instances: instances(2), ...fields })],
  LaunchTemplateVersions: [template(data)],
  Activities: [launched(-3600)],
  ...keys,
});

const fromConfiguration = (fields) =>
  running(
    {
      LaunchTemplate: undefined,
      LaunchConfigurationName: 'shop',
      Instances: instances(2, { LaunchTemplate: undefined, LaunchConfigurationName: 'shop' }),
    },
    {},
    {
      LaunchConfigurations: [
        { LaunchConfigurationName: 'shop', ImageId: IMAGE, InstanceType: 'm5.large', KeyName: '', ...fields },
      ],
    },
  );

const HEALTHY = {
  'subnets and a security group that another account shares': running(
    {},
    {},
    {
      Subnets: [subnet(SUBNET_A, ZONE_A, { OwnerId: OTHER_ACCOUNT }), subnet(SUBNET_B, ZONE_B)],
      SecurityGroups: [{ GroupId: SECURITY_GROUP, OwnerId: OTHER_ACCOUNT, VpcId: subnet('', '').VpcId }],
    },
  ),
  'a security group that is associated from another VPC': running(
    {},
    {},
    { SecurityGroups: [{ GroupId: SECURITY_GROUP, VpcId: 'vpc-0e15e0e15e0e15e01' }] },
  ),
  'a template for each architecture': running(
    mixed(['m5.large', { InstanceType: 'm6g.large', LaunchTemplateSpecification: ARM_TEMPLATE }]),
    {},
    {
      LaunchTemplateVersions: [template(), template({ ImageId: ARM_IMAGE }, ARM_TEMPLATE)],
      Images: [image(), armImage],
    },
  ),
  'an image for each architecture': running(
    mixed(['m5.large', { InstanceType: 'm6g.large', ImageId: ARM_IMAGE }]),
    {},
    { Images: [image(), armImage] },
  ),
  "overrides that replace the template's type": running(mixed(['m5.large']), { InstanceType: 'm6g.large' }),
  'requirements that match both architectures': running(
    mixed([{ InstanceRequirements: { VCpuCount: { Min: 2 }, MemoryMiB: { Min: 4096 } } }]),
    { InstanceType: 't4g.large' },
    { MatchingInstanceTypes: [{ InstanceType: 'm5.large' }, { InstanceType: 'm6g.large' }] },
  ),
  weights: running({
    ...mixed([{ InstanceType: 'm5.xlarge', WeightedCapacity: '4' }]),
    DesiredCapacity: 8,
    Instances: instances(2, { WeightedCapacity: '4' }),
  }),
  'a type that one zone lacks, among others': running(
    mixed(['m5.large', 'm7a.large']),
    {},
    { InstanceTypeOfferings: [...offerings(), ...offerings(['m7a.large'], [ZONE_A])] },
  ),
  'a Local Zone': running(
    { AvailabilityZones: [LOCAL_ZONE], VPCZoneIdentifier: SUBNET_A },
    {},
    { Subnets: [subnet(SUBNET_A, LOCAL_ZONE)], InstanceTypeOfferings: offerings(OFFERED, [ZONE_A, LOCAL_ZONE]) },
  ),
  'a Local Zone that the offerings leave out': running(
    {
      AvailabilityZones: [LOCAL_ZONE],
      VPCZoneIdentifier: SUBNET_A,
      Instances: instances(2, { AvailabilityZone: LOCAL_ZONE }),
    },
    {},
    { Subnets: [subnet(SUBNET_A, LOCAL_ZONE)] },
  ),
  'a type that only an Outpost has': running(
    { Instances: instances(2, { InstanceType: 'bmn-cx2.metal-48xl' }) },
    { InstanceType: 'bmn-cx2.metal-48xl' },
  ),
  'IPv6-only subnets': running(
    {},
    {},
    {
      Subnets: [
        subnet(SUBNET_A, ZONE_A, { Ipv6Native: true, AvailableIpAddressCount: 0 }),
        subnet(SUBNET_B, ZONE_B, { Ipv6Native: true, AvailableIpAddressCount: 0 }),
      ],
    },
  ),
  'a deprecated image': running({}, {}, { Images: [image({ DeprecationTime: at(-86_400) })] }),
  'an image named by an SSM parameter': running({}, { ImageId: 'resolve:ssm:/shop/image' }),
  'a warm pool': running(
    { WarmPoolConfiguration: { MinSize: 2, PoolState: 'Hibernated' }, WarmPoolSize: 2 },
    { HibernationOptions: { Configured: true } },
    {
      LifecycleHooks: [hook()],
      Activities: [launched(-600, 200, { Description: 'Launching a new EC2 instance into warm pool: i-0feed0feed' })],
    },
  ),
  'a launch configuration with an empty key name': fromConfiguration({ SecurityGroups: [SECURITY_GROUP] }),
  'a launch configuration that names its security group': fromConfiguration({ SecurityGroups: ['shop'] }),
  'a Windows image': running(
    {},
    { BlockDeviceMappings: [{ DeviceName: '/dev/sda1', Ebs: { VolumeSize: 50 } }] },
    {
      Images: [
        image({
          Platform: 'windows',
          BootMode: undefined,
          RootDeviceName: '/dev/sda1',
          BlockDeviceMappings: [
            { DeviceName: '/dev/sda1', Ebs: { VolumeSize: 30, SnapshotId: 'snap-05a505a505a505a51' } },
            { DeviceName: 'xvdca', VirtualName: 'ephemeral0' },
          ],
        }),
      ],
    },
  ),
  'a Mac': running(
    {},
    { InstanceType: 'mac2.metal', Placement: { Tenancy: 'host' } },
    {
      Images: [image({ Architecture: 'arm64_mac', BootMode: 'uefi' })],
      InstanceTypeOfferings: offerings(['mac2.metal']),
    },
  ),
  'an EKS node group': running(
    {
      ...mixed(['m5.large', 'm5a.large'], { OnDemandPercentageAboveBaseCapacity: 0 }),
      CapacityRebalance: true,
      HealthCheckGracePeriod: 15,
      SuspendedProcesses: [{ ProcessName: 'AZRebalance' }],
      Tags: tags({ 'kubernetes.io/cluster/shop': 'owned', 'eks:nodegroup-name': 'shop' }),
    },
    {
      InstanceType: undefined,
      SecurityGroupIds: undefined,
      NetworkInterfaces: [{ DeviceIndex: 0, Groups: [SECURITY_GROUP] }],
      MetadataOptions: { HttpPutResponseHopLimit: 2 },
    },
    {
      LifecycleHooks: [
        hook({ LifecycleHookName: 'Launch-LC-Hook', HeartbeatTimeout: 1800, DefaultResult: 'CONTINUE' }),
        hook({ LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 1800 }),
      ],
    },
  ),
  'a group scaled to nothing': running({ MinSize: 0, DesiredCapacity: 0, Instances: [] }),
  'an instance in Standby': running({ Instances: [...instances(2), instance(3, { LifecycleState: 'Standby' })] }),
  'a template named by $Latest': running({ LaunchTemplate: { ...TEMPLATE, Version: '$Latest' } }),
};

it.each(Object.entries(HEALTHY))('raises no alarm for %s', async (_name, account) => {
  const { diagnosis } = await lookAt(account);
  const alarms = diagnosis.notes.filter(({ severity }) => severity !== 'info');
  expect(alarms.map(({ headline }) => headline)).toEqual([]);
});
