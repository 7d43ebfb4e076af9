// The groups of the cases in the API's terms, and how to make and read them on moto.
//
// A case's shape says what its group has:
//   source       'mixed' or 'configuration', in place of a plain launch template
//   version      '1', '$Default' or '$Latest', in place of the newest version by its number
//   spot, interfaces                                in the template
//   zones, attached, suspended, placed, exactCount  in the group
//   hook, targetGroup, refresh, rolling, scaled     beside the group
//   fromCode     the fix is written from the plan or the template, as `check` does, and not from the account
import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { EC2 } from '@aws-sdk/client-ec2';
import { ElasticLoadBalancing } from '@aws-sdk/client-elastic-load-balancing';
import { ElasticLoadBalancingV2 } from '@aws-sdk/client-elastic-load-balancing-v2';
import { USER_DATA } from '../../support/account.js';
import { DATA, INTERFACE, OLD_KEY, RESERVATION, ROOT, ZONE_A, ZONE_B } from './cases.js';

const clients = () => ({ ec2: new EC2(), scaling: new AutoScaling(), balancing: new ElasticLoadBalancingV2() });

export async function createShared() {
  const { ec2, balancing } = clients();
  const { Subnets } = await ec2.describeSubnets();
  const { Images } = await ec2.describeImages({ Owners: ['amazon'] });
  const [{ VpcId }] = Subnets;
  const both = (create) => Promise.all(['front', 'back'].map(create));
  const Listeners = [{ Protocol: 'http', LoadBalancerPort: 80, InstancePort: 80 }];
  await both((LoadBalancerName) =>
    new ElasticLoadBalancing().createLoadBalancer({ LoadBalancerName, Listeners, AvailabilityZones: [ZONE_A] }),
  );
  const groups = await both((GroupName) => ec2.createSecurityGroup({ GroupName, Description: GroupName, VpcId }));
  const targets = await both((Name) => balancing.createTargetGroup({ Name, Port: 80, Protocol: 'HTTP', VpcId }));
  return {
    vpc: VpcId,
    images: Images.filter(({ RootDeviceType }) => RootDeviceType === 'ebs').map(({ ImageId }) => ImageId),
    subnets: [ZONE_A, ZONE_B].map((zone) => Subnets.find((one) => one.AvailabilityZone === zone).SubnetId),
    securityGroups: groups.map(({ GroupId }) => GroupId),
    targetGroups: targets.map(({ TargetGroups }) => TargetGroups[0].TargetGroupArn),
  };
}

export function networkInterfaces({ securityGroups }) {
  return [
    { DeviceIndex: 0, Groups: securityGroups },
    { DeviceIndex: 1, Groups: securityGroups },
    { DeviceIndex: 2, NetworkInterfaceId: INTERFACE },
  ];
}

export function templateData({ spot, interfaces }, ids) {
  return {
    ImageId: ids.images[0],
    InstanceType: 'm5.large',
    KeyName: 'old',
    UserData: USER_DATA,
    EbsOptimized: true,
    ...(interfaces ? { NetworkInterfaces: networkInterfaces(ids) } : { SecurityGroupIds: ids.securityGroups }),
    IamInstanceProfile: { Name: 'old' },
    Placement: { Tenancy: 'dedicated', GroupName: 'near' },
    HibernationOptions: { Configured: true },
    MetadataOptions: { HttpTokens: 'optional', InstanceMetadataTags: 'enabled', HttpPutResponseHopLimit: 2 },
    CapacityReservationSpecification: { CapacityReservationTarget: { CapacityReservationId: RESERVATION } },
    ...(spot && { InstanceMarketOptions: { MarketType: 'spot', SpotOptions: { MaxPrice: '0.01' } } }),
    BlockDeviceMappings: [
      { DeviceName: ROOT, Ebs: { VolumeSize: 8, VolumeType: 'gp3' } },
      { DeviceName: DATA, Ebs: { VolumeSize: 20, Encrypted: true, KmsKeyId: OLD_KEY } },
    ],
  };
}

export function configurationData(ids) {
  return {
    ImageId: ids.images[0],
    InstanceType: 'm5.large',
    KeyName: 'old',
    SecurityGroups: ids.securityGroups,
    IamInstanceProfile: 'old',
    EbsOptimized: true,
    PlacementTenancy: 'dedicated',
    MetadataOptions: { HttpTokens: 'optional', HttpPutResponseHopLimit: 2 },
    SpotPrice: '0.01',
    BlockDeviceMappings: [{ DeviceName: DATA, Ebs: { VolumeSize: 20, VolumeType: 'gp3' } }],
  };
}

function mixedPolicy(main, own) {
  return {
    LaunchTemplate: {
      LaunchTemplateSpecification: main,
      Overrides: [
        { InstanceType: 'm5.large', WeightedCapacity: '1' },
        { InstanceType: 'm5.xlarge', WeightedCapacity: '2' },
        { InstanceType: 'm6g.large', WeightedCapacity: '3', LaunchTemplateSpecification: own },
      ],
    },
    InstancesDistribution: {
      SpotAllocationStrategy: 'lowest-price',
      SpotInstancePools: 2,
      SpotMaxPrice: '0.01',
      OnDemandAllocationStrategy: 'prioritized',
      OnDemandBaseCapacity: 1,
      OnDemandPercentageAboveBaseCapacity: 25,
    },
  };
}

/** `refs` has how the group names its `main` and `own` templates, its `configuration` and its `placement` group. */
export function groupData({ source = 'template', zones, attached, placed }, ids, refs) {
  const launch = {
    template: { LaunchTemplate: refs.main },
    mixed: { MixedInstancesPolicy: mixedPolicy(refs.main, refs.own) },
    configuration: { LaunchConfigurationName: refs.configuration },
  };
  return {
    MinSize: 0,
    MaxSize: 4,
    DesiredCapacity: 0,
    HealthCheckType: 'ELB',
    HealthCheckGracePeriod: 300,
    ...(zones ? { AvailabilityZones: [ZONE_A, ZONE_B] } : { VPCZoneIdentifier: ids.subnets }),
    ...(attached && { TargetGroupARNs: ids.targetGroups, LoadBalancerNames: ['front', 'back'] }),
    ...(placed && { PlacementGroup: refs.placement }),
    ...launch[source],
  };
}

export const HOOK = {
  LifecycleHookName: 'prepare',
  LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING',
  HeartbeatTimeout: 300,
  DefaultResult: 'CONTINUE',
};

export const PREFERENCES = {
  MinHealthyPercentage: 90,
  MaxHealthyPercentage: 120,
  InstanceWarmup: 60,
  CheckpointPercentages: [50, 100],
  CheckpointDelay: 600,
  SkipMatching: true,
  ScaleInProtectedInstances: 'Wait',
  StandbyInstances: 'Wait',
  AlarmSpecification: { Alarms: ['errors', 'latency'] },
};

/** What has happened to a group since it was made: a refresh, a scale-out, or a second version of its templates. */
export async function addHistory(name, { refresh, scaled, version, source }) {
  const { ec2, scaling } = clients();
  const LaunchTemplate = { LaunchTemplateName: `${name}-main`, Version: '1' };
  const target = refresh === 'to a configuration' && {
    Strategy: 'ReplaceRootVolume',
    DesiredConfiguration: { LaunchTemplate },
  };
  if (refresh) await scaling.startInstanceRefresh({ AutoScalingGroupName: name, Preferences: PREFERENCES, ...target });
  if (scaled) await scaling.setDesiredCapacity({ AutoScalingGroupName: name, DesiredCapacity: 1 });
  if (version !== '1') return;
  const LaunchTemplateNames = [`${name}-main`, ...(source === 'mixed' ? [`${name}-own`] : [])];
  for (const { LaunchTemplateId } of (await ec2.describeLaunchTemplates({ LaunchTemplateNames })).LaunchTemplates) {
    const LaunchTemplateData = { KeyName: 'old' };
    await ec2.createLaunchTemplateVersion({ LaunchTemplateId, SourceVersion: '1', LaunchTemplateData });
  }
}

export async function createGroup(name, shape, ids) {
  const { ec2, scaling } = clients();
  const template = async (role) => {
    const request = { LaunchTemplateName: `${name}-${role}`, LaunchTemplateData: templateData(shape, ids) };
    const { LaunchTemplateId } = (await ec2.createLaunchTemplate(request)).LaunchTemplate;
    return { LaunchTemplateId, Version: shape.version ?? '1' };
  };
  const refs = { configuration: `${name}-main`, placement: `${name}-rack` };
  if (shape.source === 'configuration')
    await scaling.createLaunchConfiguration({ LaunchConfigurationName: refs.configuration, ...configurationData(ids) });
  else refs.main = await template('main');
  if (shape.source === 'mixed') refs.own = await template('own');
  if (shape.placed) await ec2.createPlacementGroup({ GroupName: refs.placement, Strategy: 'spread' });

  const group = { AutoScalingGroupName: name };
  const data = groupData(shape, ids, refs);
  await scaling.createAutoScalingGroup({ ...group, ...data, VPCZoneIdentifier: data.VPCZoneIdentifier?.join() });
  if (shape.hook) await scaling.putLifecycleHook({ ...group, ...HOOK });
  if (shape.suspended) await scaling.suspendProcesses({ ...group, ScalingProcesses: ['AZRebalance', 'Launch'] });
  await addHistory(name, shape);
}

/** The group, and the template versions that its next launch would use. */
export async function readGroup(name, shape) {
  const { ec2, scaling, balancing } = clients();
  const of = { AutoScalingGroupName: name };
  const [found] = (await scaling.describeAutoScalingGroups({ AutoScalingGroupNames: [name] })).AutoScalingGroups;
  // These follow from the other fields, or name this one copy of a resource.
  const { Instances, TrafficSources, CreatedTime, AutoScalingGroupARN, LaunchConfigurationName, ...Group } = found;
  const state = { Group };
  Group.SuspendedProcesses = Group.SuspendedProcesses?.map(({ ProcessName }) => ProcessName);
  if (!shape.zones)
    Object.assign(Group, { VPCZoneIdentifier: Group.VPCZoneIdentifier.split(','), AvailabilityZones: [] });

  const policy = Group.MixedInstancesPolicy?.LaunchTemplate;
  const holders = [
    [Group, 'LaunchTemplate'],
    ...[policy, ...(policy?.Overrides ?? [])].map((one) => [one, 'LaunchTemplateSpecification']),
  ];
  for (const [holder, key] of holders.filter(([one, field]) => one?.[field])) {
    const { LaunchTemplateId, Version = '$Default' } = holder[key];
    const answer = await ec2.describeLaunchTemplateVersions({ LaunchTemplateId, Versions: [Version] });
    const [{ LaunchTemplateName, LaunchTemplateData }] = answer.LaunchTemplateVersions;
    const Name = LaunchTemplateName.split('-').at(-1);
    holder[key] = { Name, Version: shape.version && Version };
    state[Name === 'own' ? 'OwnTemplate' : 'Template'] = LaunchTemplateData;
  }
  if (LaunchConfigurationName) {
    const answer = await scaling.describeLaunchConfigurations({ LaunchConfigurationNames: [LaunchConfigurationName] });
    const identity = { LaunchConfigurationName: undefined, LaunchConfigurationARN: undefined, CreatedTime: undefined };
    state.Configuration = { ...answer.LaunchConfigurations[0], ...identity };
  }
  if (shape.hook) [state.Hook] = (await scaling.describeLifecycleHooks(of)).LifecycleHooks;
  if (shape.placed) {
    const GroupNames = [Group.PlacementGroup || `${name}-rack`];
    state.Placement = { Strategy: (await ec2.describePlacementGroups({ GroupNames })).PlacementGroups[0].Strategy };
  }
  if (shape.targetGroup) {
    const { TargetGroups } = await balancing.describeTargetGroups();
    state.TargetGroup = { TargetType: TargetGroups.find((one) => one.TargetGroupName === name)?.TargetType };
  }
  const { InstanceRefreshes } = await scaling.describeInstanceRefreshes(of);
  const [{ Strategy, Preferences, DesiredConfiguration } = {}] = InstanceRefreshes;
  // Terraform names the new version there for a rollback.
  const kept = shape.refresh === 'to a configuration' && { DesiredConfiguration };
  const AutoRollback = Preferences?.AutoRollback || undefined;
  return {
    ...state,
    Refresh: { ...kept, Strategy, Preferences: { ...Preferences, AutoRollback }, Count: InstanceRefreshes.length },
  };
}
