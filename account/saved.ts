import type { ReadKey } from '../core/model/reads.js';
import { type Account, accountOf, type Item, type Query } from './account.js';
import { ReadFailure } from './read-failure.js';

/** Saved answers, by the key that the AWS CLI prints them under. A missing key cannot be read. */
export type Answers = { [K in ReadKey]?: Item<K>[] };

type Select<K extends ReadKey> = (items: Item<K>[], query: Query<K>) => Item<K>[];

/** An item that does not say whose it is belongs to whoever asks. */
function isOrUnsaid(value: string | undefined, wanted: string | undefined): boolean {
  return value === undefined || wanted === undefined || value === wanted;
}

function ofGroup<T extends { AutoScalingGroupName?: string }>(items: T[], { group }: { group?: string }): T[] {
  return items.filter((item) => isOrUnsaid(item.AutoScalingGroupName, group));
}

function all<T>(items: T[]): T[] {
  return items;
}

function byId<T>(field: keyof T): (items: T[], query: { id: string } | { ids: string[] }) => T[] {
  return (items, query) =>
    items.filter((item) => ('id' in query ? [query.id] : query.ids).includes(String(item[field])));
}

const templateVersion: Select<'LaunchTemplateVersions'> = (items, { id, name, version }) => {
  const own = items
    .filter((item) =>
      id !== undefined && item.LaunchTemplateId ? item.LaunchTemplateId === id : item.LaunchTemplateName === name,
    )
    .sort((a, b) => (b.VersionNumber ?? 0) - (a.VersionNumber ?? 0));
  if (version === '$Latest') return own.slice(0, 1);
  return own.filter((item) => (version === '$Default' ? item.DefaultVersion : String(item.VersionNumber) === version));
};

/** One `describe-key` names one key. Its silence about another, or about an alias, does not show that to be deleted. */
const keyMetadata: Select<'KeyMetadata'> = (items, { id }) => {
  const keys = items.filter((key) => [key.KeyId, key.Arn, key.AskedAs].includes(id));
  if (keys.length === 0 && items.length > 0) throw new ReadFailure('not-saved');
  return keys;
};

const SELECT: { [K in ReadKey]: Select<K> } = {
  AutoScalingGroups: ofGroup,
  Activities: (items, query) => ofGroup(items, query).slice(0, query.most),
  InstanceRefreshes: ofGroup,
  LifecycleHooks: ofGroup,
  ScalingPolicies: ofGroup,
  ScheduledUpdateGroupActions: ofGroup,
  LaunchConfigurations: byId('LaunchConfigurationName'),
  LaunchTemplateVersions: templateVersion,
  InstanceTypes: byId('InstanceType'),
  MatchingInstanceTypes: all,
  InstanceTypeOfferings: (items, query) => {
    const byZone = items.filter(({ LocationType }) => isOrUnsaid(LocationType, 'availability-zone'));
    if (byZone.length === 0 && items.length > 0) throw new ReadFailure('not-by-zone');
    return byZone.filter(({ Location, InstanceType = '' }) =>
      'zone' in query ? Location === query.zone : query.types.includes(InstanceType),
    );
  },
  Images: byId('ImageId'),
  PlacementGroups: all,
  Reservations: (items, { placementGroup }) =>
    items.map((item) => ({
      ...item,
      Instances: item.Instances?.filter(({ Placement }) => Placement?.GroupName === placementGroup),
    })),
  Subnets: (items, query) =>
    items.filter(({ VpcId, SubnetId = '' }) => ('vpc' in query ? VpcId === query.vpc : query.ids.includes(SubnetId))),
  SecurityGroups: (items, query) =>
    items.filter(({ GroupId = '', GroupName = '' }) =>
      'names' in query ? query.names.includes(GroupName) : query.ids.includes(GroupId),
    ),
  KeyPairs: byId('KeyName'),
  NetworkInterfaces: byId('NetworkInterfaceId'),
  CapacityReservations: byId('CapacityReservationId'),
  AccountLevel: all,
  Snapshots: byId('SnapshotId'),
  EbsEncryptionByDefault: all,
  KmsKeyId: all,
  KeyMetadata: keyMetadata,
  Policy: (items, { id }) => items.filter(({ KeyId }) => isOrUnsaid(KeyId, id)),
  Grants: (items, { id }) => items.filter(({ KeyId }) => isOrUnsaid(KeyId, id)),
  InstanceProfile: byId('InstanceProfileName'),
  Role: byId('RoleName'),
  Quota: (items, { code }) => items.filter(({ QuotaCode }) => QuotaCode === code),
  TargetGroups: byId('TargetGroupArn'),
  TargetHealthDescriptions: (items, { id }) => items.filter(({ TargetGroupArn }) => isOrUnsaid(TargetGroupArn, id)),
  MetricAlarms: byId('AlarmName'),
};

/** Answers the real gathering code from saved answers. `answers` is asked at each read, so it can move through time. */
export function embeddedAccount(answers: () => Answers): Account {
  return accountOf(async <K extends ReadKey>(key: K, query: Query<K>) => {
    const items = answers()[key] as Item<K>[] | undefined;
    if (items) return SELECT[key](items, query);
    // With no live answer about a type, the bundled catalogue speaks.
    if (key === 'InstanceTypes') return [];
    throw new ReadFailure('not-saved');
  });
}
