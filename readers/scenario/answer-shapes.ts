import * as z from 'zod/mini';
import type { ReadKey } from '../../core/model/reads.js';

// What the gathering code relies on in a saved answer. Every field may be missing, and others may be there.

const text = z.string();
const number = z.number();
const texts = z.array(text);
const time = z.union([text, number]);

function some(fields: z.core.$ZodLooseShape = {}): z.ZodMiniType {
  return z.partial(z.looseObject(fields));
}

function list(fields?: z.core.$ZodLooseShape): z.ZodMiniType {
  return z.array(some(fields));
}

const named = { AutoScalingGroupName: text };
const template = some({ LaunchTemplateId: text, LaunchTemplateName: text, Version: text });
const launch = {
  LaunchConfigurationName: text,
  LaunchTemplate: template,
  MixedInstancesPolicy: some({
    LaunchTemplate: some({
      LaunchTemplateSpecification: template,
      Overrides: list({ InstanceType: text, ImageId: text, LaunchTemplateSpecification: template }),
    }),
  }),
};
const volumes = list({ DeviceName: text, Ebs: some({ VolumeSize: number, KmsKeyId: text }) });
const settings = {
  ImageId: text,
  InstanceType: text,
  KeyName: text,
  SecurityGroups: texts,
  BlockDeviceMappings: volumes,
};

const SHAPES: Partial<Record<ReadKey, z.ZodMiniType>> = {
  AutoScalingGroups: z.intersection(
    z.looseObject(named),
    some({
      ...launch,
      AutoScalingGroupARN: text,
      MinSize: number,
      MaxSize: number,
      DesiredCapacity: number,
      HealthCheckGracePeriod: number,
      HealthCheckType: text,
      VPCZoneIdentifier: text,
      PlacementGroup: text,
      ServiceLinkedRoleARN: text,
      AvailabilityZones: texts,
      TargetGroupARNs: texts,
      LoadBalancerNames: texts,
      TrafficSources: list({ Identifier: text }),
      Instances: list({ InstanceId: text, LifecycleState: text, HealthStatus: text }),
      SuspendedProcesses: list({ ProcessName: text, SuspensionReason: text }),
      Tags: list({ Key: text, Value: text }),
    }),
  ),
  Activities: some({
    ...named,
    Description: text,
    Cause: text,
    StatusCode: text,
    StatusMessage: text,
    StartTime: time,
    EndTime: time,
  }),
  InstanceRefreshes: some({
    ...named,
    Status: text,
    StatusReason: text,
    PercentageComplete: number,
    DesiredConfiguration: some(launch),
    RollbackDetails: some({ RollbackReason: text }),
    Preferences: some({
      CheckpointPercentages: z.array(number),
      CheckpointDelay: number,
      AlarmSpecification: some({ Alarms: texts }),
    }),
  }),
  LifecycleHooks: some({ ...named, LifecycleHookName: text, LifecycleTransition: text, HeartbeatTimeout: number }),
  LaunchConfigurations: some({ ...settings, IamInstanceProfile: text }),
  LaunchTemplateVersions: some({
    VersionNumber: number,
    LaunchTemplateData: some({
      ...settings,
      SecurityGroupIds: texts,
      NetworkInterfaces: list({ Groups: texts }),
      TagSpecifications: list({ Tags: list({ Key: text }) }),
    }),
  }),
  Images: some({ ImageId: text, State: text, Architecture: text, BlockDeviceMappings: volumes, ProductCodes: list() }),
  Subnets: some({ SubnetId: text, AvailabilityZone: text, AvailableIpAddressCount: number }),
  InstanceTypeOfferings: some({ InstanceType: text, Location: text }),
  Reservations: some({ Instances: list() }),
  EbsEncryptionByDefault: z.boolean(),
  KmsKeyId: text,
  Policy: z.looseObject({ Policy: text }),
};

const ANY_OBJECT = some();

/** The path of the first field with a wrong type, such as "AutoScalingGroups[0].Tags". */
export function wrongField(key: ReadKey, items: readonly unknown[]): string | undefined {
  const path = z.array(SHAPES[key] ?? ANY_OBJECT).safeParse(items).error?.issues[0]?.path;
  return path && key + path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
}
