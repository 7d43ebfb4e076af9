import type { Change, ChangeOf, Setting } from '../model/change.js';
import { ifKnown } from '../model/fact.js';
import { typesOf } from '../model/launch.js';
import { awsCommand, type CommandOptions } from '../text/quote.js';
import { editConfiguration, editTemplate, groupOption, templateSpecification } from './aws-cli-source.js';
import { awsPath } from './aws-names.js';
import { type Edit, inWords, sourceOf, typeListCaveats } from './edit.js';

/** The options of update-auto-scaling-group. An empty string clears the placement group. */
const OPTIONS: Partial<Record<Setting, string>> = {
  placementGroup: 'placement-group',
  subnets: 'vpc-zone-identifier',
  availabilityZones: 'availability-zones',
  desiredCapacity: 'desired-capacity',
  maxSize: 'max-size',
  healthCheckType: 'health-check-type',
  gracePeriod: 'health-check-grace-period',
  instanceWarmup: 'default-instance-warmup',
};

/** For each list: the call that takes items out, the one that puts them in, and the option of both. */
const LIST_CALLS = {
  targetGroups: ['detach-load-balancer-target-groups', 'attach-load-balancer-target-groups', 'target-group-arns'],
  loadBalancers: ['detach-load-balancers', 'attach-load-balancers', 'load-balancer-names'],
  suspendedProcesses: ['resume-processes', 'suspend-processes', 'scaling-processes'],
} as const;

function command(edit: Edit, operation: string, options: CommandOptions): string {
  return awsCommand(edit.snapshot.subject, `autoscaling ${operation}`, { ...groupOption(edit), ...options });
}

function listCalls(edit: Edit, { setting, from, to }: ChangeOf<keyof typeof LIST_CALLS>): string[] {
  const [remove, add, option] = LIST_CALLS[setting];
  const call = (operation: string, items: string[] | null, without: string[] | null): string[] => {
    const names = (items ?? []).filter((item) => !without?.includes(item));
    return names.length > 0 ? [command(edit, operation, { [option]: names })] : [];
  };
  return [...call(remove, from, to), ...call(add, to, from)];
}

/** The policy's launch template part, whole, since a list of overrides replaces the old one. */
function policyTemplate({ snapshot }: Edit, change: ChangeOf<'instanceTypes'> | ChangeOf<'templateVersion'>): object {
  const changed = sourceOf(change, snapshot);
  const version = change.setting === 'templateVersion' ? (change.to ?? undefined) : undefined;
  const sources = snapshot.launch.sources.length > 0 ? snapshot.launch.sources : [undefined];
  const specifications = sources.map((source) =>
    templateSpecification(source, source === changed ? (version ?? source?.ref.version) : source?.ref.version),
  );
  const Overrides = sources.flatMap((source, i) => {
    const types =
      source === changed && change.setting === 'instanceTypes' ? (change.to ?? []) : source ? typesOf(source) : [];
    return types.map((InstanceType) => ({
      InstanceType,
      ImageId: source?.overrideImage,
      LaunchTemplateSpecification: i > 0 ? specifications[i] : undefined,
    }));
  });
  return { LaunchTemplate: { LaunchTemplateSpecification: specifications[0], Overrides } };
}

function isPreference(edit: Edit, change: Change): boolean {
  return change.setting === 'autoRollback' || awsPath(edit, change)?.[1] === 'AutoScalingInstanceRefresh';
}

/** No call edits a running refresh, so this starts the next one, with the last one's other preferences. */
function nextRefresh(edit: Edit, changes: readonly Change[]): string[] {
  if (changes.length === 0) return [];
  const last = ifKnown(edit.snapshot.refreshes)?.[0];
  const old = last?.preferences;
  const preferences: Record<string, unknown> = {
    MinHealthyPercentage: old?.minHealthy,
    MaxHealthyPercentage: old?.maxHealthy,
    InstanceWarmup: old?.warmup,
    CheckpointPercentages: old?.checkpoints.length ? old.checkpoints : undefined,
    CheckpointDelay: old?.checkpointDelay,
    BakeTime: old?.bakeTime,
    SkipMatching: old?.skipMatching,
    AutoRollback: old?.autoRollback || undefined,
    ScaleInProtectedInstances: old?.protectedInstances,
    StandbyInstances: old?.standbyInstances,
    AlarmSpecification: old?.alarms.length ? { Alarms: old.alarms } : undefined,
  };
  for (const change of changes) {
    const value = change.setting === 'refreshAlarms' ? { Alarms: change.to ?? [] } : (change.to ?? undefined);
    preferences[awsPath(edit, change)?.[3] ?? 'AutoRollback'] = value;
  }
  const source = last?.desired && { key: '', ref: last.desired, settings: { state: 'absent' } as const };
  const plain = source && !edit.snapshot.launch.mixed;
  return [
    ...(source && !plain ? ["# Add the last refresh's --desired-configuration."] : []),
    command(edit, 'start-instance-refresh', {
      preferences,
      'desired-configuration': plain ? { LaunchTemplate: templateSpecification(source) } : undefined,
    }),
  ];
}

function groupCommands(edit: Edit, change: Change): string[] {
  const update = (options: CommandOptions): string => command(edit, 'update-auto-scaling-group', options);
  const { mixed, sources } = edit.snapshot.launch;
  switch (change.setting) {
    case 'targetGroups':
    case 'loadBalancers':
    case 'suspendedProcesses':
      return listCalls(edit, change);
    case 'spotMaxPrice':
    case 'spotAllocationStrategy':
    case 'onDemandBase':
      return [
        update({
          'mixed-instances-policy': {
            InstancesDistribution: { [awsPath(edit, change)?.at(-1) ?? '']: change.to ?? '' },
          },
        }),
      ];
    case 'templateVersion':
    case 'instanceTypes':
      if (sources.some(({ matchingTypes }) => matchingTypes)) return [`# ${inWords(change)}`];
      if (change.setting === 'templateVersion' && !mixed) {
        return [
          update({ 'launch-template': templateSpecification(sourceOf(change, edit.snapshot), change.to ?? undefined) }),
        ];
      }
      return [
        ...typeListCaveats(edit, change).map((text) => `# ${text}`),
        update({ 'mixed-instances-policy': policyTemplate(edit, change) }),
      ];
    default: {
      const option = OPTIONS[change.setting];
      const value =
        change.setting === 'subnets'
          ? change.to?.join(',')
          : change.setting === 'placementGroup'
            ? (change.to ?? '')
            : change.to;
      return option && value !== null && typeof value !== 'boolean'
        ? [update({ [option]: value })]
        : [`# ${inWords(change)}`];
    }
  }
}

function editGroup(edit: Edit): string[] {
  const preferences = edit.changes.filter((change) => isPreference(edit, change));
  const others = edit.changes.filter((change) => !preferences.includes(change));
  return [...others.flatMap((change) => groupCommands(edit, change)), ...nextRefresh(edit, preferences)];
}

export function awsCli(edit: Edit): string[] {
  const { owner, name, changes, snapshot } = edit;
  const value = String(changes[0]?.to);
  if (owner === 'template') return editTemplate(edit);
  if (owner === 'configuration') return editConfiguration(edit);
  if (owner === 'hook')
    return [command(edit, 'put-lifecycle-hook', { 'lifecycle-hook-name': name ?? 'HOOK', 'heartbeat-timeout': value })];
  if (owner === 'group') return editGroup(edit);
  // A placement group's strategy cannot be changed.
  const renamed = `${name ?? 'placement'}-${value}`;
  return [
    awsCommand(snapshot.subject, 'ec2 create-placement-group', { 'group-name': renamed, strategy: value }),
    command(edit, 'update-auto-scaling-group', { 'placement-group': renamed }),
  ];
}
