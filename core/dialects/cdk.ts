import type { Change, ChangeOf, Setting, SettingValues } from '../model/change.js';
import { jsonString } from '../text/quote.js';
import { awsPath, LISTS } from './aws-names.js';
import {
  diff,
  type Edit,
  indented,
  inWords,
  type Line,
  listDiff,
  literal,
  type Owner,
  placeWords,
  signed,
  toText,
  typeListCaveats,
} from './edit.js';

const CONSTRUCTS: Record<Owner, string> = {
  template: 'ec2.LaunchTemplate',
  // The CDK makes a launch configuration from the group's own props.
  configuration: 'autoscaling.AutoScalingGroup',
  group: 'autoscaling.AutoScalingGroup',
  hook: 'autoscaling.LifecycleHook',
  placement: 'ec2.PlacementGroup',
};

type Props = { [S in Setting]?: (value: SettingValues[S], change: ChangeOf<S>) => string };

const seconds = (value: number): string => `Duration.seconds(${value})`;
const member = (value: string): string => value.toUpperCase().replace(/\W/g, '_');
const instanceType = (type: string): string => `instanceType: new ec2.InstanceType(${jsonString(type)})`;
const distribution = (prop: string): string => `mixedInstancesPolicy: { ..., instancesDistribution: { ..., ${prop} } }`;
const refresh = (prop: string): string => `updatePolicy: autoscaling.UpdatePolicy.instanceRefresh({ ..., ${prop} })`;
const rolling = (prop: string): string => `updatePolicy: autoscaling.UpdatePolicy.rollingUpdate({ ..., ${prop} })`;
const volume = (module: string, device = '', args: string): string =>
  `blockDevices: [{ deviceName: ${jsonString(device)}, volume: ${module}.BlockDeviceVolume.ebs(${args}) }]`;

const COMMON: Props = {
  instanceType,
  imageId: (id) => `machineImage: ec2.MachineImage.genericLinux({ [this.region]: ${jsonString(id)} })`,
  keyName: (name) => `keyPair: ec2.KeyPair.fromKeyPairName(this, "KeyPair", ${jsonString(name)})`,
  deviceName: (name) => `blockDevices: [{ deviceName: ${jsonString(name)}, ... }]`,
};

/** The settings that have a prop. The rest go through the escape hatch. */
const PROPS: Record<Owner, Props> = {
  template: {
    ...COMMON,
    ebsOptimized: (on) => `ebsOptimized: ${on}`,
    hibernation: (on) => `hibernationConfigured: ${on}`,
    httpTokens: (value) => `httpTokens: ec2.LaunchTemplateHttpTokens.${member(value)}`,
    metadataTags: (value) => `instanceMetadataTags: ${value === 'enabled'}`,
    placementGroup: (name) =>
      `placementGroup: ec2.PlacementGroup.fromPlacementGroupName(this, "Placement", ${jsonString(name)})`,
    spotMaxPrice: (price) => `spotOptions: { ..., maxPrice: ${Number(price)} }`,
    volumeSize: (size, { device }) => volume('ec2', device, `${size}, ...`),
    volumeKmsKey: (key, { device }) =>
      volume('ec2', device, `..., { kmsKey: kms.Key.fromKeyArn(this, "Key", ${jsonString(key)}) }`),
  },
  configuration: {
    ...COMMON,
    spotMaxPrice: (price) => `spotPrice: ${jsonString(price)}`,
    volumeSize: (size, { device }) => volume('autoscaling', device, `${size}, ...`),
  },
  group: {
    subnets: (ids) => `vpcSubnets: { subnetFilters: [ec2.SubnetFilter.byIds(${literal(ids)})] }`,
    availabilityZones: (zones) => `vpcSubnets: { availabilityZones: ${literal(zones)} }`,
    spotMaxPrice: (price) => distribution(`spotMaxPrice: ${jsonString(price)}`),
    spotAllocationStrategy: (name) =>
      distribution(`spotAllocationStrategy: autoscaling.SpotAllocationStrategy.${member(name)}`),
    onDemandBase: (count) => distribution(`onDemandBaseCapacity: ${count}`),
    desiredCapacity: (count) => `desiredCapacity: ${count}`,
    maxSize: (count) => `maxCapacity: ${count}`,
    healthCheckType: (types) => {
      const extra = types
        .split(',')
        .filter((type) => type !== 'EC2')
        .map((type) => `autoscaling.AdditionalHealthCheckType.${member(type)}`);
      return `healthChecks: autoscaling.HealthChecks.${extra.length > 0 ? `withAdditionalChecks({ ..., additionalTypes: [${extra.join(', ')}] })` : 'ec2({ ... })'}`;
    },
    gracePeriod: (value) => `gracePeriod: ${seconds(value)} /* in the options of healthChecks */`,
    instanceWarmup: (value) => `defaultInstanceWarmup: ${seconds(value)}`,
    checkpointDelay: (value) => refresh(`checkpointDelay: ${seconds(value)}`),
    checkpointPercentages: (values) => refresh(`checkpointPercentages: ${literal(values)}`),
    minHealthyPercentage: (value) => refresh(`minHealthyPercentage: ${value}`),
    maxHealthyPercentage: (value) => refresh(`maxHealthyPercentage: ${value}`),
    scaleInProtectedInstances: (value) =>
      refresh(`scaleInProtectedInstances: autoscaling.ScaleInProtectedInstances.${member(value)}`),
    standbyInstances: (value) => refresh(`standbyInstances: autoscaling.StandbyInstances.${member(value)}`),
    refreshAlarms: (names) =>
      refresh(
        `alarms: [${names.map((name, i) => `cloudwatch.Alarm.fromAlarmName(this, "Alarm${i}", ${jsonString(name)})`).join(', ')}]`,
      ),
    signalTimeout: (value) => `timeout: ${seconds(value)} /* in the options of signals */`,
    pauseTime: (value) => rolling(`pauseTime: ${seconds(value)}`),
    minInstancesInService: (count) => rolling(`minInstancesInService: ${count}`),
  },
  hook: { hookHeartbeat: (value) => `heartbeatTimeout: ${seconds(value)}` },
  placement: { placementStrategy: (name) => `strategy: ec2.PlacementGroupStrategy.${member(name)}` },
};

function typeList(edit: Edit, change: ChangeOf<'instanceTypes'>): Line[] {
  const mixed = edit.snapshot.launch.mixed !== undefined;
  const sign = mixed ? ' ' : '+';
  const overrides = listDiff(mixed ? (change.from ?? []) : [], change.to ?? [], (type) => [
    `{ ${instanceType(type)} },`,
  ]);
  return [
    ...signed(
      ' ',
      typeListCaveats(edit, change).map((text) => `// ${text}`),
    ),
    ...signed('-', mixed ? [] : ['launchTemplate,']),
    [sign, 'mixedInstancesPolicy: {'],
    ...indented([
      [sign, 'launchTemplate,'],
      [sign, 'launchTemplateOverrides: ['],
      ...indented(overrides),
      [sign, '],'],
    ]),
    [sign, '},'],
  ];
}

function escapeHatch(edit: Edit, change: Change): Line[] {
  const levels = awsPath(edit, change)?.flatMap((level) => (LISTS.includes(level) ? [level, '0'] : level));
  if (!levels) return [[' ', `// ${inWords(change)}`]];
  const path = jsonString([...(edit.owner === 'template' ? ['LaunchTemplateData'] : []), ...levels].join('.'));
  const resource =
    edit.owner === 'configuration' ? 'group.node.findChild("LaunchConfig")' : `${edit.owner}.node.defaultChild`;
  const call =
    change.to === null ? `addPropertyDeletionOverride(${path})` : `addPropertyOverride(${path}, ${literal(change.to)})`;
  return [
    [' ', '// After the construct, or in place of the line that sets it:'],
    ['+', `(${resource} as CfnResource).${call};`],
  ];
}

function changeLines<S extends Setting>(edit: Edit, change: ChangeOf<S>): Line[] | undefined {
  const prop = PROPS[edit.owner][change.setting] as
    | ((value: SettingValues[S], change: ChangeOf<S>) => string)
    | undefined;
  return prop && diff(change, (value) => [`${prop(value, change)},`], `// ${inWords(change as Change)}`);
}

export function cdk(edit: Edit): string[] {
  const lines = edit.changes.flatMap((change) =>
    change.setting === 'instanceTypes'
      ? typeList(edit, change)
      : (changeLines<Setting>(edit, change) ?? escapeHatch(edit, change)),
  );
  return [
    `// ${placeWords(CONSTRUCTS[edit.owner], edit.owner === 'configuration' ? edit.snapshot.subject.group : edit.name)}:`,
    ...toText(lines),
  ];
}
