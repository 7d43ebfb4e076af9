import type * as autoscaling from '@aws-sdk/client-auto-scaling';
import type * as cloudwatch from '@aws-sdk/client-cloudwatch';
import type * as ec2 from '@aws-sdk/client-ec2';
import type * as elb from '@aws-sdk/client-elastic-load-balancing-v2';
import type * as iam from '@aws-sdk/client-iam';
import type * as kms from '@aws-sdk/client-kms';
import type * as quotas from '@aws-sdk/client-service-quotas';
import { READS, type ReadKey } from '../core/model/reads.js';

type ByGroup = { group: string };
type ById = { id: string };
type ByIds = { ids: string[] };
type Nothing = Record<string, never>;

/** For each read: what it asks, and one item of AWS's answer. Items gain a field where AWS's do not say whose they are. */
interface Shapes {
  AutoScalingGroups: [Partial<ByGroup>, autoscaling.AutoScalingGroup];
  Activities: [ByGroup & { most: number }, autoscaling.Activity];
  InstanceRefreshes: [ByGroup, autoscaling.InstanceRefresh];
  LifecycleHooks: [ByGroup, autoscaling.LifecycleHook];
  ScalingPolicies: [ByGroup, autoscaling.ScalingPolicy];
  ScheduledUpdateGroupActions: [ByGroup, autoscaling.ScheduledUpdateGroupAction];
  LaunchConfigurations: [ById, autoscaling.LaunchConfiguration];
  LaunchTemplateVersions: [{ id?: string; name?: string; version: string }, ec2.LaunchTemplateVersion];
  InstanceTypes: [ByIds, ec2.InstanceTypeInfo];
  MatchingInstanceTypes: [
    { requirements: autoscaling.InstanceRequirements; architecture: string },
    { InstanceType?: string },
  ];
  InstanceTypeOfferings: [{ zone: string } | { types: string[] }, ec2.InstanceTypeOffering];
  Images: [ById, ec2.Image];
  PlacementGroups: [Nothing, ec2.PlacementGroup];
  Reservations: [{ placementGroup: string }, ec2.Reservation];
  Subnets: [ByIds | { vpc: string }, ec2.Subnet];
  SecurityGroups: [ByIds | { names: string[] }, ec2.SecurityGroup];
  KeyPairs: [ByIds, ec2.KeyPairInfo];
  NetworkInterfaces: [ByIds, ec2.NetworkInterface];
  CapacityReservations: [ById, ec2.CapacityReservation];
  AccountLevel: [Nothing, ec2.InstanceMetadataDefaultsResponse];
  Snapshots: [ByIds, ec2.Snapshot];
  EbsEncryptionByDefault: [Nothing, boolean];
  KmsKeyId: [Nothing, string];
  KeyMetadata: [ById, kms.KeyMetadata & { AskedAs?: string }];
  Policy: [ById, { KeyId?: string; Policy: string }];
  Grants: [ById, kms.GrantListEntry];
  InstanceProfile: [ById, iam.InstanceProfile];
  Role: [ById, iam.Role];
  Quota: [{ service: string; code: string }, quotas.ServiceQuota];
  TargetGroups: [ById, elb.TargetGroup];
  TargetHealthDescriptions: [ById, elb.TargetHealthDescription & { TargetGroupArn?: string }];
  MetricAlarms: [ByIds, cloudwatch.MetricAlarm | cloudwatch.CompositeAlarm];
}

export type Query<K extends ReadKey> = Shapes[K][0];
export type Item<K extends ReadKey> = Shapes[K][1];

/**
 * One Region of an AWS account, live or embedded. Each read gives every page at once, gives no item for what does
 * not exist, and throws when it cannot tell.
 */
export type Account = { [K in ReadKey]: (query: Query<K>) => Promise<Item<K>[]> };

export const READ_KEYS = Object.keys(READS) as ReadKey[];

/** An account whose every read is answered by one function: for a cache, a deadline, a recording or a scenario. */
export function accountOf(read: <K extends ReadKey>(key: K, query: Query<K>) => Promise<Item<K>[]>): Account {
  return Object.fromEntries(READ_KEYS.map((key) => [key, (query: Query<ReadKey>) => read(key, query)])) as Account;
}
