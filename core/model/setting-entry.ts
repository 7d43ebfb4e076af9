// What an entry of the table in settings.ts can say.
import type { Dialect, Naming, Tool } from './dialect.js';

/** Each kind of value. A reader has one parser for each. Times are in seconds. */
export interface ValueTypes {
  text: string;
  number: number;
  flag: boolean;
  /** Written as "15m" in Terraform and as PT15M in CloudFormation. */
  duration: number;
  texts: string[];
  numbers: number[];
  // These name a resource, which the same plan or template may create.
  image: string;
  keyPair: string;
  profile: string;
  placementGroup: string;
  kmsKey: string;
}

export type ValueType = keyof ValueTypes;

/** A setting's path below its place. Dots separate the levels. null: that tool lacks it. */
export interface Names {
  aws: string | null;
  terraform: string | null;
  /** Only where it differs from the API's. */
  cloudformation?: string | null;
  /**
   * The construct's prop, with $value, $number, $ENUM or $device in it. Lines without the value are shown around it.
   * Without one, the fix goes through the CDK's escape hatch.
   */
  cdk?: string;
  /** Another path that can hold the same setting. */
  or?: Names;
}

/** The resource that holds a setting. */
export type Owner = 'template' | 'configuration' | 'group' | 'hook' | 'placement';

const DEVICES = 'BlockDeviceMappings';

/** The blocks that hold settings, each with its path below its owner. In `cdk`, $prop is the prop. */
const PLACE_TABLE = {
  template: { owner: 'template' },
  configuration: { owner: 'configuration' },
  templateVolume: { owner: 'template', aws: DEVICES, terraform: 'block_device_mappings' },
  configurationVolume: { owner: 'configuration', aws: DEVICES, terraform: 'ebs_block_device' },
  group: { owner: 'group' },
  /** How the group uses the launch source that a change's `of` names. */
  source: { owner: 'group' },
  distribution: {
    owner: 'group',
    aws: 'MixedInstancesPolicy.InstancesDistribution',
    terraform: 'mixed_instances_policy.instances_distribution',
    cdk: 'mixedInstancesPolicy: {\ninstancesDistribution: {\n$prop\n}\n}',
  },
  refresh: {
    owner: 'group',
    cloudformation: 'UpdatePolicy.AutoScalingInstanceRefresh.Preferences',
    terraform: 'instance_refresh.preferences',
    cdk: 'updatePolicy: autoscaling.UpdatePolicy.instanceRefresh({\n$prop\n})',
  },
  rollingUpdate: {
    owner: 'group',
    cloudformation: 'UpdatePolicy.AutoScalingRollingUpdate',
    cdk: 'updatePolicy: autoscaling.UpdatePolicy.rollingUpdate({\n$prop\n})',
  },
  deploy: { owner: 'group' },
  hook: { owner: 'hook' },
  placement: { owner: 'placement' },
} as const;

export type Place = keyof typeof PLACE_TABLE;

export const PLACES: Record<Place, { owner: Owner } & Partial<Names>> = PLACE_TABLE;

/** Reading it, applying it for the recheck, choosing among its names, or writing one dialect. */
export type Step = 'read' | 'apply' | 'name' | Dialect;

export interface Entry extends Partial<Record<Place, Names>> {
  type: ValueType;
  /** Its field in the snapshot, when that is not the setting's own name. */
  field?: string;
  /** Set when only this deploy tool has it, and AWS does not store it. */
  tool?: Tool;
  /** The steps that need code of their own for it. The compiler then asks for that code. */
  special?: readonly Step[];
}

export function levelsOf(names: Partial<Names>, naming: Naming): string[] | undefined {
  const sameAsApi = naming === 'cloudformation' && names.cloudformation === undefined;
  return names[sameAsApi ? 'aws' : naming]?.split('.');
}
