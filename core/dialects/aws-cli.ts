import { type Change, type ChangeOf, entryOf, type SpecialCode, specialCode } from '../model/change.js';
import { ifKnown } from '../model/fact.js';
import { typesOf } from '../model/launch.js';
import { fieldOf, settingsAt } from '../model/setting-fields.js';
import { awsCommand, type CommandOptions } from '../text/quote.js';
import { editConfiguration, editTemplate, groupOption, templateSpecification } from './aws-cli-source.js';
import { type Edit, inWords, pathOf, sourceOf, typeListCaveats } from './edit.js';

/** For each list: the call that takes items out, the one that puts them in, and the option of both. */
const LIST_CALLS = {
  targetGroups: ['detach-load-balancer-target-groups', 'attach-load-balancer-target-groups', 'target-group-arns'],
  loadBalancers: ['detach-load-balancers', 'attach-load-balancers', 'load-balancer-names'],
  suspendedProcesses: ['resume-processes', 'suspend-processes', 'scaling-processes'],
} as const;

function command(edit: Edit, operation: string, options: CommandOptions): string {
  return awsCommand(edit.snapshot.subject, `autoscaling ${operation}`, { ...groupOption(edit), ...options });
}

function update(edit: Edit, options: CommandOptions): string {
  return command(edit, 'update-auto-scaling-group', options);
}

/** The CLI's option for a parameter of the API: VPCZoneIdentifier is --vpc-zone-identifier. */
function optionName(parameter: string): string {
  return parameter.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '-').toLowerCase();
}

function nested(levels: readonly string[], value: unknown): object {
  return levels.reduceRight((inner, level) => ({ [level]: inner }), value) as object;
}

/** The option that makes a change. Only inside JSON does an empty string remove a setting. */
function optionOf(edit: Edit, change: Change): CommandOptions | undefined {
  const [parameter, ...inside] = pathOf(edit, change) ?? [];
  if (parameter === undefined) return undefined;
  const [name, { to }] = [optionName(parameter), change];
  if (inside.length > 0) return { [name]: nested(inside, to ?? '') };
  if (typeof to === 'boolean') return { [to ? name : `no-${name}`]: true };
  return to === null ? undefined : { [name]: to };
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

/** No call edits a running refresh, so this starts the next one, with the last one's other preferences. */
function nextRefresh(edit: Edit, changes: readonly Change[]): string[] {
  if (changes.length === 0) return [];
  const last = ifKnown(edit.snapshot.refreshes)?.[0];
  const old: Record<string, unknown> = {
    ...last?.preferences,
    autoRollback: last?.preferences.autoRollback || undefined,
  };
  const preferences = {};
  for (const setting of settingsAt('refresh')) {
    const change = changes.findLast((one) => one.setting === setting);
    const kept = old[fieldOf(setting)];
    const isEmpty = Array.isArray(kept) && kept.length === 0;
    const value = change ? (change.to ?? undefined) : isEmpty ? undefined : kept;
    const levels = entryOf(setting).refresh?.aws?.split('.');
    if (levels && value !== undefined) Object.assign(preferences, nested(levels, value));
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

function sourceCommands(edit: Edit, change: ChangeOf<'instanceTypes'> | ChangeOf<'templateVersion'>): string[] {
  const { mixed, sources } = edit.snapshot.launch;
  if (sources.some(({ matchingTypes }) => matchingTypes)) return [`# ${inWords(change)}`];
  if (change.setting === 'templateVersion' && !mixed) {
    const template = templateSpecification(sourceOf(change, edit.snapshot), change.to ?? undefined);
    return [update(edit, { 'launch-template': template })];
  }
  return [
    ...typeListCaveats(edit, change).map((text) => `# ${text}`),
    update(edit, { 'mixed-instances-policy': policyTemplate(edit, change) }),
  ];
}

/** For settings of the group. */
const SPECIAL: SpecialCode<'cli', Edit, string[]> = {
  targetGroups: listCalls,
  loadBalancers: listCalls,
  suspendedProcesses: listCalls,
  templateVersion: sourceCommands,
  instanceTypes: sourceCommands,
  subnets: (edit, change) => [
    change.to ? update(edit, { 'vpc-zone-identifier': change.to.join(',') }) : `# ${inWords(change)}`,
  ],
  // An empty string clears it.
  placementGroup: (edit, { to }) => [update(edit, { 'placement-group': to ?? '' })],
};

function groupCommands(edit: Edit, change: Change): string[] {
  const special = specialCode(SPECIAL, change);
  if (special) return special(edit, change);
  const option = optionOf(edit, change);
  return [option ? update(edit, option) : `# ${inWords(change)}`];
}

function editHook(edit: Edit): string[] {
  const options = Object.assign({}, ...edit.changes.map((change) => optionOf(edit, change)));
  return [command(edit, 'put-lifecycle-hook', { 'lifecycle-hook-name': edit.name ?? 'HOOK', ...options })];
}

function editGroup(edit: Edit): string[] {
  const preferences = edit.changes.filter(({ setting }) => entryOf(setting).refresh);
  const others = edit.changes.filter((change) => !preferences.includes(change));
  return [...others.flatMap((change) => groupCommands(edit, change)), ...nextRefresh(edit, preferences)];
}

export function awsCli(edit: Edit): string[] {
  const { owner, name, changes, snapshot } = edit;
  const value = String(changes[0]?.to);
  if (owner === 'template') return editTemplate(edit);
  if (owner === 'configuration') return editConfiguration(edit);
  if (owner === 'hook') return editHook(edit);
  if (owner === 'group') return editGroup(edit);
  // A placement group's strategy cannot be changed.
  const renamed = `${name ?? 'placement'}-${value}`;
  return [
    awsCommand(snapshot.subject, 'ec2 create-placement-group', { 'group-name': renamed, strategy: value }),
    update(edit, { 'placement-group': renamed }),
  ];
}
