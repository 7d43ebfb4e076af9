// Factories for AWS's answers and events, in the shapes that the AWS CLI prints.
import soundImage from './image.json' with { type: 'json' };

export const NOW = Date.parse('2026-05-12T10:00:00Z');
export const ACCOUNT = '444455556666';
export const REGION = 'eu-west-1';
export const [ZONE_A, ZONE_B, ZONE_C] = ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'];
export const [SUBNET_A, SUBNET_B, SUBNET_C] = [
  'subnet-0aaaa1111aaaa1111',
  'subnet-0bbbb2222bbbb2222',
  'subnet-0cccc3333cccc3333',
];
export const VPC = 'vpc-0f00d0f00d0f00d01';
export const IMAGE = soundImage.ImageId;
export const SECURITY_GROUP = 'sg-05ec05ec05ec05ec1';
export const TEMPLATE = { LaunchTemplateId: 'lt-07e707e707e707e71', LaunchTemplateName: 'shop', Version: '1' };
export const TARGET_GROUP = `arn:aws:elasticloadbalancing:${REGION}:${ACCOUNT}:targetgroup/shop/1234567890abcdef`;
export const SERVICE_ROLE = `arn:aws:iam::${ACCOUNT}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling`;
export const USER_DATA = Buffer.from('export TOKEN=sw0rdfish').toString('base64');
export const OFFERED = [
  't2.micro',
  't3.micro',
  't3.large',
  't4g.large',
  'c5.large',
  'c5a.large',
  'c6g.large',
  'm5.large',
  'm5.xlarge',
  'm5a.large',
  'm6g.large',
  'm6i.large',
  'm7g.large',
  'r5.large',
];

/** The time this many seconds from NOW. */
export const at = (seconds) => new Date(NOW + seconds * 1000).toISOString();

let serial = 0;
const nextId = () => `00000000-0000-4000-8000-${String(++serial).padStart(12, '0')}`;
export const instanceId = (n) => `i-${String(n).padStart(17, '0')}`;

export const instance = (n, fields = {}) => ({
  InstanceId: instanceId(n),
  InstanceType: 'm5.large',
  AvailabilityZone: n % 2 ? ZONE_A : ZONE_B,
  LifecycleState: 'InService',
  HealthStatus: 'Healthy',
  LaunchTemplate: TEMPLATE,
  ProtectedFromScaleIn: false,
  ...fields,
});

export const instances = (count, fields = {}) => Array.from({ length: count }, (_, i) => instance(i + 1, fields));

export const tags = (pairs) => Object.entries(pairs).map(([Key, Value]) => ({ Key, Value, PropagateAtLaunch: true }));

/** "shop": wants two instances in two zones, and has none. */
export const group = (fields = {}) => ({
  AutoScalingGroupName: 'shop',
  AutoScalingGroupARN: `arn:aws:autoscaling:${REGION}:${ACCOUNT}:autoScalingGroup:1:autoScalingGroupName/${fields.AutoScalingGroupName ?? 'shop'}`,
  LaunchTemplate: TEMPLATE,
  MinSize: 1,
  MaxSize: 10,
  DesiredCapacity: 2,
  AvailabilityZones: [ZONE_A, ZONE_B],
  VPCZoneIdentifier: `${SUBNET_A},${SUBNET_B}`,
  HealthCheckType: 'EC2',
  HealthCheckGracePeriod: 300,
  Instances: [],
  CreatedTime: at(-90 * 86_400),
  ServiceLinkedRoleARN: SERVICE_ROLE,
  Tags: [],
  ...fields,
});

/** Group fields for one zone. */
export const ONE_ZONE = { AvailabilityZones: [ZONE_A], VPCZoneIdentifier: SUBNET_A };

/** Group fields for a mixed instances policy. An override can be a bare type. */
export const mixed = (overrides, InstancesDistribution = {}) => ({
  LaunchTemplate: undefined,
  MixedInstancesPolicy: {
    LaunchTemplate: {
      LaunchTemplateSpecification: TEMPLATE,
      Overrides: overrides.map((override) => (typeof override === 'string' ? { InstanceType: override } : override)),
    },
    InstancesDistribution,
  },
});

export const template = (data = {}, fields = {}) => ({
  LaunchTemplateId: TEMPLATE.LaunchTemplateId,
  LaunchTemplateName: TEMPLATE.LaunchTemplateName,
  VersionNumber: 1,
  DefaultVersion: true,
  CreateTime: at(-60 * 86_400),
  LaunchTemplateData: {
    ImageId: IMAGE,
    InstanceType: 'm5.large',
    SecurityGroupIds: [SECURITY_GROUP],
    UserData: USER_DATA,
    ...data,
  },
  ...fields,
});

export const image = (fields = {}) => ({ ...structuredClone(soundImage), ...fields });

export const subnet = (SubnetId, AvailabilityZone, fields = {}) => ({
  SubnetId,
  AvailabilityZone,
  VpcId: VPC,
  AvailableIpAddressCount: 200,
  ...fields,
});

export const offerings = (types = OFFERED, zones = [ZONE_A, ZONE_B, ZONE_C]) =>
  zones.flatMap((Location) =>
    types.map((InstanceType) => ({ InstanceType, LocationType: 'availability-zone', Location })),
  );

/** A launch that worked, starting `seconds` from NOW. */
export const launched = (seconds, took = 40, fields = {}) => ({
  ActivityId: nextId(),
  AutoScalingGroupName: 'shop',
  Description: `Launching a new EC2 instance: ${instanceId(1)}`,
  Cause: `At ${at(seconds).slice(0, 19)}Z an instance was started in response to a difference between desired and actual capacity, increasing the capacity from 0 to 2.`,
  StartTime: at(seconds),
  EndTime: at(seconds + took),
  StatusCode: 'Successful',
  Details: JSON.stringify({ 'Subnet ID': SUBNET_A, 'Availability Zone': ZONE_A }),
  ...fields,
});

export const failed = (message, seconds = -30, fields = {}) =>
  launched(seconds, 0, {
    Description: `Launching a new EC2 instance.  Status Reason: ${message}`,
    StatusCode: 'Failed',
    StatusMessage: message,
    ...fields,
  });

export const hook = (fields = {}) => ({
  LifecycleHookName: 'prepare',
  AutoScalingGroupName: 'shop',
  LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING',
  HeartbeatTimeout: 300,
  DefaultResult: 'ABANDON',
  ...fields,
});

export const refresh = (fields = {}) => ({
  InstanceRefreshId: '7e57ab1e-0000-4000-8000-000000000001',
  AutoScalingGroupName: 'shop',
  Status: 'InProgress',
  StartTime: at(-120),
  PercentageComplete: 0,
  InstancesToUpdate: 2,
  Strategy: 'Rolling',
  ...fields,
  Preferences: { MinHealthyPercentage: 90, InstanceWarmup: 60, AlarmSpecification: {}, ...fields.Preferences },
});

/** A sound account around the group. Set a key to undefined to make it unreadable. */
export const answers = (keys = {}) => ({
  AutoScalingGroups: [group()],
  Activities: [],
  InstanceRefreshes: [],
  LifecycleHooks: [],
  ScalingPolicies: [],
  ScheduledUpdateGroupActions: [],
  LaunchTemplateVersions: [template()],
  Images: [image()],
  PlacementGroups: [],
  Subnets: [subnet(SUBNET_A, ZONE_A), subnet(SUBNET_B, ZONE_B), subnet(SUBNET_C, ZONE_C)],
  SecurityGroups: [{ GroupId: SECURITY_GROUP, GroupName: 'shop', VpcId: VPC }],
  KeyPairs: [],
  InstanceTypeOfferings: offerings(),
  ...keys,
});

export const event = (type, seconds, detail = {}, source = 'aws.autoscaling') => ({
  version: '0',
  id: nextId(),
  'detail-type': type,
  source,
  account: ACCOUNT,
  time: at(seconds),
  region: REGION,
  resources: [],
  detail: source === 'aws.autoscaling' ? { AutoScalingGroupName: 'shop', ...detail } : detail,
});

export const sweepEvent = (seconds) => event('Scheduled Event', seconds, {}, 'aws.events');

/** The event that Auto Scaling sends for a failed activity. */
export const failureEvent = (activity) =>
  event('EC2 Instance Launch Unsuccessful', (Date.parse(activity.EndTime) - NOW) / 1000, {
    ...activity,
    Details: JSON.parse(activity.Details),
  });
