import type { Activity, Group, GroupReservations, Hook, Instance } from '../../core/model/group.js';
import { distinct } from '../../core/model/lists.js';
import { toInstant } from '../../core/model/time.js';
import type { Item } from '../account.js';
import { mainTemplateOf } from './launch.js';
import { readSettings } from './settings.js';

type GroupItem = Item<'AutoScalingGroups'>;

function commaList(text: string | undefined): string[] {
  return (text ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

function toInstance(instance: NonNullable<GroupItem['Instances']>[number]): Instance {
  return {
    id: instance.InstanceId ?? '',
    type: instance.InstanceType,
    zone: instance.AvailabilityZone,
    state: instance.LifecycleState ?? '',
    healthy: instance.HealthStatus?.toLowerCase() !== 'unhealthy',
    protected: instance.ProtectedFromScaleIn ?? false,
    weight: Number(instance.WeightedCapacity) || 1,
    source: instance.LaunchTemplate?.LaunchTemplateName ?? instance.LaunchConfigurationName,
    version: instance.LaunchTemplate?.Version,
  };
}

function toReservations(group: GroupItem): GroupReservations {
  const specification = group.CapacityReservationSpecification;
  const segments = group.MixedInstancesPolicy?.InstancesDistribution?.DistributionSegments ?? [];
  return {
    ids: specification?.CapacityReservationTarget?.CapacityReservationIds ?? [],
    resourceGroups: specification?.CapacityReservationTarget?.CapacityReservationResourceGroupArns ?? [],
    preference: specification?.CapacityReservationPreference,
    capacityTypes: segments.flatMap(({ TargetCapacityTypes = [] }) => TargetCapacityTypes),
  };
}

export function toGroup(group: GroupItem): Group {
  const tags = group.Tags ?? [];
  const overrides = group.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? [];
  const traffic = (matches: (type?: string) => boolean): (string | undefined)[] =>
    (group.TrafficSources ?? []).filter(({ Type }) => matches(Type)).map(({ Identifier }) => Identifier);
  const { InstanceMaintenancePolicy: maintenance, WarmPoolConfiguration: warmPool } = group;
  const read = readSettings('group', group, {
    name: group.AutoScalingGroupName ?? '',
    weighted:
      (group.DesiredCapacityType ?? 'units') !== 'units' ||
      overrides.some((one) => Number(one.WeightedCapacity ?? 1) !== 1),
    instances: (group.Instances ?? []).map(toInstance),
    template: mainTemplateOf(group),
    zones: group.AvailabilityZones ?? [],
    subnets: commaList(group.VPCZoneIdentifier),
    healthCheckTypes: commaList(group.HealthCheckType ?? 'EC2'),
    targetGroups: distinct([...(group.TargetGroupARNs ?? []), ...traffic((type) => type === 'elbv2')]),
    loadBalancers: distinct([...(group.LoadBalancerNames ?? []), ...traffic((type) => type === 'elb')]),
    otherTrafficSources: distinct(traffic((type) => type !== 'elb' && type !== 'elbv2')),
    suspended: (group.SuspendedProcesses ?? []).map((one) => ({
      process: one.ProcessName ?? '',
      reason: one.SuspensionReason,
    })),
    maintenancePolicy: maintenance && {
      minHealthy: maintenance.MinHealthyPercentage,
      maxHealthy: maintenance.MaxHealthyPercentage,
    },
    warmPool: warmPool && { state: warmPool.PoolState, size: group.WarmPoolSize },
    reservations: toReservations(group),
    serviceRole: group.ServiceLinkedRoleARN,
    operator: group.Operator?.Principal,
    tags: Object.fromEntries(tags.map(({ Key = '', Value = '' }) => [Key, Value])),
    propagatedTagKeys: distinct(tags.filter((tag) => tag.PropagateAtLaunch).map((tag) => tag.Key)),
    createdAt: toInstant(group.CreatedTime),
    deleting: /delet/i.test(group.Status ?? ''),
  });
  return { ...read, defaultWarmup: read.defaultWarmup === -1 ? undefined : read.defaultWarmup };
}

/** An activity's Details is JSON in a string, and AWS's own samples cut it short. */
function detail(details: string | undefined, name: 'Subnet ID' | 'Availability Zone'): string | undefined {
  return new RegExp(`"${name}" ?: ?"([^"]{1,64})"`).exec(details ?? '')?.[1];
}

function toActivity(activity: Item<'Activities'>): Activity {
  // A stray control character would make this copy of the message the longer one, and hide its cause.
  const text = (activity.Description ?? '').replace(/(?!\s)\p{Cc}/gu, '');
  const [description = '', reason] = text.split(/\s{1,4}Status Reason: /);
  const message = activity.StatusMessage ?? '';
  return {
    id: activity.ActivityId ?? '',
    kind: /^\s{0,8}launching/i.test(description)
      ? 'launch'
      : /^\s{0,8}terminating/i.test(description)
        ? 'terminate'
        : 'other',
    status: activity.StatusCode ?? '',
    description,
    cause: activity.Cause ?? '',
    // The description repeats the message, and is whole when the message is cut short.
    message: (reason && reason.length > message.length ? reason : message) || undefined,
    instanceId: /\bi-[0-9a-f]{8,17}\b/.exec(description)?.[0],
    zone: detail(activity.Details, 'Availability Zone'),
    subnet: detail(activity.Details, 'Subnet ID'),
    startedAt: toInstant(activity.StartTime) ?? 0,
    endedAt: toInstant(activity.EndTime),
  };
}

/** AWS lists running activities first, whatever their age. */
export function toActivities(activities: Item<'Activities'>[]): Activity[] {
  return activities.map(toActivity).sort((a, b) => b.startedAt - a.startedAt);
}

export function toHook(hook: Item<'LifecycleHooks'>): Hook {
  const { heartbeat = 3600, ...settings } = readSettings('hook', hook, {});
  return {
    ...settings,
    name: hook.LifecycleHookName ?? '',
    transition: hook.LifecycleTransition?.endsWith('LAUNCHING') ? 'launching' : 'terminating',
    heartbeat,
    globalTimeout: hook.GlobalTimeout,
    defaultResult: hook.DefaultResult ?? 'ABANDON',
  };
}
