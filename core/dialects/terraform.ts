import type { Change, ChangeOf, Setting } from '../model/change.js';
import { hclString } from '../text/quote.js';
import {
  diff,
  type Edit,
  indented,
  inWords,
  isArn,
  isPlacementId,
  type Line,
  listDiff,
  literal,
  type Owner,
  type Paths,
  pathOf,
  placeWords,
  signed,
  toText,
  typeListCaveats,
} from './edit.js';

const RESOURCES: Record<Owner, string> = {
  template: 'aws_launch_template',
  configuration: 'aws_launch_configuration',
  group: 'aws_autoscaling_group',
  hook: 'aws_autoscaling_lifecycle_hook or initial_lifecycle_hook',
  placement: 'aws_placement_group',
};

const DISTRIBUTION = 'mixed_instances_policy.instances_distribution';
const PREFERENCES = 'instance_refresh.preferences';
const COMMON = {
  instanceType: 'instance_type',
  imageId: 'image_id',
  keyName: 'key_name',
  ebsOptimized: 'ebs_optimized',
  httpTokens: 'metadata_options.http_tokens',
};

const PATHS: Paths = {
  mixedVersion: 'mixed_instances_policy.launch_template.launch_template_specification.version',
  interfaceGroups: 'network_interfaces.security_groups',
  template: {
    ...COMMON,
    securityGroups: 'vpc_security_group_ids',
    instanceProfile: 'iam_instance_profile.name',
    tenancy: 'placement.tenancy',
    placementGroup: 'placement.group_name',
    hibernation: 'hibernation_options.configured',
    metadataTags: 'metadata_options.instance_metadata_tags',
    networkInterface: 'network_interfaces.network_interface_id',
    capacityReservation: 'capacity_reservation_specification.capacity_reservation_target.capacity_reservation_id',
    spotMaxPrice: 'instance_market_options.spot_options.max_price',
    volumeSize: 'block_device_mappings.ebs.volume_size',
    volumeKmsKey: 'block_device_mappings.ebs.kms_key_id',
    deviceName: 'block_device_mappings.device_name',
  },
  configuration: {
    ...COMMON,
    securityGroups: 'security_groups',
    instanceProfile: 'iam_instance_profile',
    tenancy: 'placement_tenancy',
    spotMaxPrice: 'spot_price',
    volumeSize: 'ebs_block_device.volume_size',
    deviceName: 'ebs_block_device.device_name',
  },
  group: {
    placementGroup: 'placement_group',
    templateVersion: 'launch_template.version',
    subnets: 'vpc_zone_identifier',
    availabilityZones: 'availability_zones',
    targetGroups: 'target_group_arns',
    loadBalancers: 'load_balancers',
    spotMaxPrice: `${DISTRIBUTION}.spot_max_price`,
    spotAllocationStrategy: `${DISTRIBUTION}.spot_allocation_strategy`,
    onDemandBase: `${DISTRIBUTION}.on_demand_base_capacity`,
    desiredCapacity: 'desired_capacity',
    maxSize: 'max_size',
    healthCheckType: 'health_check_type',
    gracePeriod: 'health_check_grace_period',
    instanceWarmup: 'default_instance_warmup',
    checkpointDelay: `${PREFERENCES}.checkpoint_delay`,
    checkpointPercentages: `${PREFERENCES}.checkpoint_percentages`,
    minHealthyPercentage: `${PREFERENCES}.min_healthy_percentage`,
    maxHealthyPercentage: `${PREFERENCES}.max_healthy_percentage`,
    autoRollback: `${PREFERENCES}.auto_rollback`,
    scaleInProtectedInstances: `${PREFERENCES}.scale_in_protected_instances`,
    standbyInstances: `${PREFERENCES}.standby_instances`,
    refreshAlarms: `${PREFERENCES}.alarm_specification.alarms`,
    capacityWait: 'wait_for_capacity_timeout',
  },
  hook: { hookHeartbeat: 'heartbeat_timeout' },
  placement: { placementStrategy: 'strategy' },
};

/** A duration as Terraform takes it. */
export function goDuration(seconds: number): string {
  return seconds % 60 === 0 && seconds > 0 ? `${seconds / 60}m` : `${seconds}s`;
}

const ADDRESS = /^((?:module\.[\w-]+(?:\[[^\]]*\])?\.)*)((?:data\.)?aws_\w+\.[\w-]+(?:\[(?:\d+|"[\w .-]*")\])?)$/;
const ID_ATTRIBUTES: Partial<Record<Setting, string>> = { subnets: 'id', securityGroups: 'id', targetGroups: 'arn' };

/** The plan reader gives a resource that has no id yet its address. In code, that is a reference to the id. */
function reference({ snapshot }: Edit, { setting }: Change, text: string): string | undefined {
  const [, module, local] = (snapshot.origin === 'plan' && ADDRESS.exec(text)) || [];
  if (!local || !ID_ATTRIBUTES[setting]) return undefined;
  const ownModule = ADDRESS.exec(snapshot.subject.address ?? '')?.[1];
  return `${local}.${ID_ATTRIBUTES[setting]}${module === ownModule ? '' : ' /* passed in from its own module */'}`;
}

function block(name: string, lines: readonly Line[], sign: Line[0] = ' '): Line[] {
  return [[sign, `${name} {`], ...indented(lines), [sign, '}']];
}

function typeList(edit: Edit, change: ChangeOf<'instanceTypes'>): Line[] {
  const overrides = (from: string[]): Line[] =>
    listDiff(from, change.to ?? [], (type) => [`override { instance_type = ${hclString(type)} }`]);
  const caveats = signed(
    ' ',
    typeListCaveats(edit, change).map((text) => `# ${text}`),
  );
  if (edit.snapshot.launch.mixed)
    return [...caveats, ...block('mixed_instances_policy', block('launch_template', overrides(change.from ?? [])))];
  const specification: Line = [
    '+',
    'launch_template_specification { ... } # the same template: launch_template_id and version',
  ];
  return [
    ...caveats,
    ['-', 'launch_template { ... }'],
    ...block('mixed_instances_policy', block('launch_template', [specification, ...overrides([])], '+'), '+'),
  ];
}

function isRootDevice({ snapshot }: Edit, device: string | undefined): boolean {
  return Object.values(snapshot.images).some((image) => image.state === 'known' && image.value.rootDevice === device);
}

function changeLines(edit: Edit, change: Change): Line[] {
  if (change.setting === 'instanceTypes') return typeList(edit, change);
  const path = pathOf(PATHS, edit, change);
  if (!path) return [[' ', `# ${inWords(change)}`]];
  const [outer, ...inner] = path.slice(0, -1);
  const name =
    outer === 'iam_instance_profile' && isArn(change)
      ? 'arn'
      : outer && isPlacementId(change)
        ? 'group_id'
        : path.at(-1);
  const write = (value: unknown): string[] => [
    `${name} = ${literal(change.setting === 'capacityWait' ? goDuration(Number(value)) : value, (text) => reference(edit, change, text) ?? hclString(text))}`,
  ];
  const own = inner.reduceRight((lines, level) => block(level, lines), diff<unknown>(change, write, `${name} = ...`));
  if (outer === undefined) return own;
  if (change.setting === 'deviceName' && change.to === null) return block(outer, [...own, ['-', '...']], '-');
  if (edit.owner === 'configuration' && change.device && isRootDevice(edit, change.device))
    return block('root_block_device', own);
  return block(outer, change.device ? [[' ', `device_name = ${hclString(change.device)}`], ...own] : own);
}

export function terraform(edit: Edit): string[] {
  const { origin, subject } = edit.snapshot;
  const name = (edit.owner === 'group' && subject.address) || edit.name;
  const place = origin === 'plan' && ADDRESS.test(name ?? '') ? `In ${name}` : placeWords(RESOURCES[edit.owner], name);
  return [`# ${place}:`, ...toText(edit.changes.flatMap((change) => changeLines(edit, change)))];
}
