/**
 * Every read that an examination can make, by the key that the AWS CLI prints its answer under.
 * The examine role is built from this table, and a scenario file answers a read by having its key.
 */
export const READS = {
  AutoScalingGroups: {
    action: 'autoscaling:DescribeAutoScalingGroups',
    of: 'the group',
    why: 'Its size, instances, subnets and tags',
  },
  Activities: {
    action: 'autoscaling:DescribeScalingActivities',
    of: 'its activities',
    why: 'Failure messages, launch times and who changed the size',
  },
  InstanceRefreshes: {
    action: 'autoscaling:DescribeInstanceRefreshes',
    of: 'its instance refreshes',
    why: 'A refresh event carries no reason',
  },
  LifecycleHooks: {
    action: 'autoscaling:DescribeLifecycleHooks',
    of: 'its lifecycle hooks',
    why: 'Which hook holds an instance, and for how long',
  },
  ScalingPolicies: {
    action: 'autoscaling:DescribePolicies',
    of: 'its scaling policies',
    why: 'Whether a deploy undid a policy',
  },
  ScheduledUpdateGroupActions: {
    action: 'autoscaling:DescribeScheduledActions',
    of: 'its scheduled actions',
    why: 'Whether a deploy undid a schedule',
  },
  LaunchConfigurations: {
    action: 'autoscaling:DescribeLaunchConfigurations',
    of: 'the launch configuration',
    why: 'What the group launches. User data is dropped on arrival',
  },
  LaunchTemplateVersions: {
    action: 'ec2:DescribeLaunchTemplateVersions',
    of: 'the launch template',
    why: 'What the group launches. User data is dropped on arrival',
  },
  InstanceTypes: {
    action: 'ec2:DescribeInstanceTypes',
    of: 'instance type capabilities',
    why: 'Architecture, boot modes, ENA and placement strategies',
  },
  MatchingInstanceTypes: {
    action: 'ec2:GetInstanceTypesFromInstanceRequirements',
    of: 'the types that match its requirements',
    why: 'What a group that chooses by requirements can launch',
  },
  InstanceTypeOfferings: {
    action: 'ec2:DescribeInstanceTypeOfferings',
    of: 'the types that each zone offers',
    why: 'Types that a zone lacks, and substitutes that every zone has',
  },
  Images: { action: 'ec2:DescribeImages', of: 'the image', why: 'Whether it exists and what it needs of a type' },
  PlacementGroups: {
    action: 'ec2:DescribePlacementGroups',
    of: 'the placement group',
    why: 'Whether it exists, and its strategy',
  },
  Reservations: {
    action: 'ec2:DescribeInstances',
    of: "the placement group's instances",
    why: 'The zone of a cluster group, and how full a spread group is',
  },
  Subnets: { action: 'ec2:DescribeSubnets', of: 'the subnets', why: 'Their zones, VPC and free addresses' },
  SecurityGroups: {
    action: 'ec2:DescribeSecurityGroups',
    of: 'the security groups',
    why: 'Whether they exist, and in which VPC',
  },
  KeyPairs: { action: 'ec2:DescribeKeyPairs', of: 'the key pair', why: 'Whether it exists. No key is read' },
  NetworkInterfaces: {
    action: 'ec2:DescribeNetworkInterfaces',
    of: 'the network interface',
    why: 'What holds a pinned interface',
  },
  CapacityReservations: {
    action: 'ec2:DescribeCapacityReservations',
    of: 'the capacity reservation',
    why: 'Whether it is full or has not started',
  },
  AccountLevel: {
    action: 'ec2:GetInstanceMetadataDefaults',
    of: "the account's metadata defaults",
    why: 'IMDSv2 and metadata tags can be on by default',
  },
  Snapshots: { action: 'ec2:DescribeSnapshots', of: "the image's snapshots", why: 'The key that encrypts an image' },
  EbsEncryptionByDefault: {
    action: 'ec2:GetEbsEncryptionByDefault',
    of: 'default EBS encryption',
    why: 'A key can apply that no template names',
  },
  KmsKeyId: { action: 'ec2:GetEbsDefaultKmsKeyId', of: 'the default EBS key', why: 'Which key that is' },
  KeyMetadata: { action: 'kms:DescribeKey', of: 'the KMS key', why: 'Whether it is enabled' },
  Policy: { action: 'kms:GetKeyPolicy', of: 'the key policy', why: 'Whether it admits the service-linked role' },
  Grants: { action: 'kms:ListGrants', of: "the key's grants", why: 'A grant can admit the role instead' },
  InstanceProfile: {
    action: 'iam:GetInstanceProfile',
    of: 'the instance profile',
    why: 'Tells a missing profile from a new one',
  },
  Role: { action: 'iam:GetRole', of: 'the service-linked role', why: 'Tells a missing role from a new one' },
  Quota: { action: 'servicequotas:GetServiceQuota', of: 'the quota', why: 'Its value today' },
  TargetGroups: {
    action: 'elasticloadbalancing:DescribeTargetGroups',
    of: 'the target groups',
    why: 'Whether they exist, and their health checks',
  },
  TargetHealthDescriptions: {
    action: 'elasticloadbalancing:DescribeTargetHealth',
    of: 'target health',
    why: 'Why instances are unhealthy, and when they turn healthy',
  },
  MetricAlarms: {
    action: 'cloudwatch:DescribeAlarms',
    of: "the refresh's alarms",
    why: 'Which alarm failed or holds a refresh',
  },
} as const;

export type ReadKey = keyof typeof READS;
