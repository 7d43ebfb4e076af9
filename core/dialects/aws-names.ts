import type { Change } from '../model/change.js';
import { type Edit, isArn, isPlacementId, type Paths, pathOf } from './edit.js';

// CloudFormation's property names. The API, and so the AWS CLI and the CDK's escape hatch, use the same ones.

const DISTRIBUTION = 'MixedInstancesPolicy.InstancesDistribution';
const PREFERENCES = 'UpdatePolicy.AutoScalingInstanceRefresh.Preferences';

const COMMON = {
  instanceType: 'InstanceType',
  imageId: 'ImageId',
  keyName: 'KeyName',
  ebsOptimized: 'EbsOptimized',
  httpTokens: 'MetadataOptions.HttpTokens',
  volumeSize: 'BlockDeviceMappings.Ebs.VolumeSize',
  deviceName: 'BlockDeviceMappings.DeviceName',
};

const PATHS: Paths = {
  mixedVersion: 'MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.Version',
  interfaceGroups: 'NetworkInterfaces.Groups',
  template: {
    ...COMMON,
    securityGroups: 'SecurityGroupIds',
    instanceProfile: 'IamInstanceProfile.Name',
    tenancy: 'Placement.Tenancy',
    placementGroup: 'Placement.GroupName',
    hibernation: 'HibernationOptions.Configured',
    metadataTags: 'MetadataOptions.InstanceMetadataTags',
    networkInterface: 'NetworkInterfaces.NetworkInterfaceId',
    capacityReservation: 'CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId',
    spotMaxPrice: 'InstanceMarketOptions.SpotOptions.MaxPrice',
    volumeKmsKey: 'BlockDeviceMappings.Ebs.KmsKeyId',
  },
  configuration: {
    ...COMMON,
    securityGroups: 'SecurityGroups',
    instanceProfile: 'IamInstanceProfile',
    tenancy: 'PlacementTenancy',
    spotMaxPrice: 'SpotPrice',
  },
  group: {
    placementGroup: 'PlacementGroup',
    templateVersion: 'LaunchTemplate.Version',
    subnets: 'VPCZoneIdentifier',
    availabilityZones: 'AvailabilityZones',
    targetGroups: 'TargetGroupARNs',
    loadBalancers: 'LoadBalancerNames',
    spotMaxPrice: `${DISTRIBUTION}.SpotMaxPrice`,
    spotAllocationStrategy: `${DISTRIBUTION}.SpotAllocationStrategy`,
    onDemandBase: `${DISTRIBUTION}.OnDemandBaseCapacity`,
    desiredCapacity: 'DesiredCapacity',
    maxSize: 'MaxSize',
    healthCheckType: 'HealthCheckType',
    gracePeriod: 'HealthCheckGracePeriod',
    instanceWarmup: 'DefaultInstanceWarmup',
    checkpointDelay: `${PREFERENCES}.CheckpointDelay`,
    checkpointPercentages: `${PREFERENCES}.CheckpointPercentages`,
    minHealthyPercentage: `${PREFERENCES}.MinHealthyPercentage`,
    maxHealthyPercentage: `${PREFERENCES}.MaxHealthyPercentage`,
    scaleInProtectedInstances: `${PREFERENCES}.ScaleInProtectedInstances`,
    standbyInstances: `${PREFERENCES}.StandbyInstances`,
    refreshAlarms: `${PREFERENCES}.AlarmSpecification.Alarms`,
    signalTimeout: 'CreationPolicy.ResourceSignal.Timeout',
    pauseTime: 'UpdatePolicy.AutoScalingRollingUpdate.PauseTime',
    minInstancesInService: 'UpdatePolicy.AutoScalingRollingUpdate.MinInstancesInService',
  },
  hook: { hookHeartbeat: 'HeartbeatTimeout' },
  placement: { placementStrategy: 'Strategy' },
};

/** The levels that are lists of objects. */
export const LISTS = ['BlockDeviceMappings', 'NetworkInterfaces'];

/** A change's path below its owner: below LaunchTemplateData, for a template. */
export function awsPath(edit: Edit, change: Change): string[] | undefined {
  const path = pathOf(PATHS, edit, change);
  if (edit.owner !== 'template') return path;
  if (change.setting === 'instanceProfile' && isArn(change)) return ['IamInstanceProfile', 'Arn'];
  return isPlacementId(change) ? ['Placement', 'GroupId'] : path;
}

/** A duration as CloudFormation takes it. */
export function isoDuration(seconds: number): string {
  return seconds % 60 === 0 ? `PT${seconds / 60}M` : `PT${Math.floor(seconds / 60)}M${seconds % 60}S`;
}
