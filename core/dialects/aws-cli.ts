import type { CommandOptions } from '../model/action.js';
import { type Change, type ChangeOf, type SpecialCode, specialCode } from '../model/change.js';
import { ifKnown } from '../model/fact.js';
import { isActive } from '../model/refresh.js';
import type { Place } from '../model/setting-entry.js';
import { awsCommand, shellWord } from '../text/quote.js';
import { groupOption } from './aws-cli-options.js';
import { isLaunchSeen, launchUpdate } from './aws-cli-policy.js';
import { startRefresh } from './aws-cli-refresh.js';
import { chained, editConfiguration, editTemplate } from './aws-cli-source.js';
import { type Edit, inWords, literal, nameIn, pathOf, placeIn, typeListCaveats } from './edit.js';

/** For each list: the call that takes items out, the one that puts them in, and the option of both. */
const LIST_CALLS = {
  targetGroups: ['detach-load-balancer-target-groups', 'attach-load-balancer-target-groups', 'target-group-arns'],
  loadBalancers: ['detach-load-balancers', 'attach-load-balancers', 'load-balancer-names'],
  suspendedProcesses: ['resume-processes', 'suspend-processes', 'scaling-processes'],
} as const;

function command(edit: Edit, operation: string, options: CommandOptions): string {
  return awsCommand(edit.snapshot.subject, `autoscaling ${operation}`, { ...groupOption(edit.snapshot), ...options });
}

function update(edit: Edit, options: CommandOptions): string {
  return command(edit, 'update-auto-scaling-group', options);
}

/** The CLI's option for a parameter of the API: VPCZoneIdentifier is --vpc-zone-identifier. */
function optionName(parameter: string): string {
  return parameter.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '-').toLowerCase();
}

/** The option that makes a change. */
function optionOf(edit: Edit, change: Change): CommandOptions | undefined {
  const [parameter] = pathOf(edit, change) ?? [];
  if (parameter === undefined) return undefined;
  const [name, { to }] = [optionName(parameter), change];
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

/** No call edits a refresh, so this starts the next one. It never starts one that is unlike the last. */
function nextRefresh({ snapshot }: Edit, changes: readonly Change[]): string[] {
  if (changes.length === 0) return [];
  const last = ifKnown(snapshot.refreshes)?.[0];
  if (!last) {
    const named = changes.map(({ setting, to }) => ({ name: nameIn('cli', setting, 'refresh'), to }));
    return [
      '# In the preferences of your next refresh:',
      ...named.map(({ name, to }) => (to === null ? `# Leave ${name} out.` : `# Set ${name} to ${literal(to)}.`)),
    ];
  }
  return [...(isActive(last) ? ['# When the running refresh has ended:'] : []), startRefresh(snapshot, last, changes)];
}

/** One command for all the changes to what the group launches, or words if it would replace what was not read. */
function launchCommands(edit: Edit, changes: Change[]): string[] {
  const { snapshot } = edit;
  const { sources, mixed, from } = snapshot.launch;
  const caveats = changes.flatMap((change) =>
    change.setting === 'instanceTypes' ? typeListCaveats(edit, change) : [],
  );
  const needsPolicy = changes.some((change) => placeIn(snapshot, change) === 'distribution');
  const unread = sources.some(({ matchingTypes, overrides }) => matchingTypes && !overrides);
  if (changes.length === 0) return [];
  if (!isLaunchSeen(snapshot) || unread || caveats.length > 0 || (needsPolicy && !mixed)) {
    const words = [...caveats, 'In the group, with all its other settings kept:', ...changes.map(inWords)];
    return words.map((text) => `# ${text}`);
  }
  const locked = from === 'refresh' ? ['# AWS refuses this until the refresh has ended.'] : [];
  return [...locked, launchUpdate({ ...edit, changes })];
}

/** For settings of the group. */
const SPECIAL: SpecialCode<'cli', Edit, string[]> = {
  targetGroups: listCalls,
  loadBalancers: listCalls,
  suspendedProcesses: listCalls,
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

/** AWS does not promise to keep these when they are left out. It does keep the target and its role. */
const KEPT_OF_HOOK =
  '.LifecycleHooks[0] | {LifecycleTransition, DefaultResult, NotificationMetadata} | with_entries(select(.value | length > 0))';

function editHook(edit: Edit): string[] {
  const name = edit.name ?? 'HOOK';
  const options = Object.assign({}, ...edit.changes.map((change) => optionOf(edit, change)));
  const read = command(edit, 'describe-lifecycle-hooks', { 'lifecycle-hook-names': name, output: 'json' });
  return chained([
    `kept=$(${read} | jq -e ${shellWord(KEPT_OF_HOOK)})`,
    `${command(edit, 'put-lifecycle-hook', { 'lifecycle-hook-name': name, ...options })} --cli-input-json "$kept"`,
  ]);
}

function editGroup(edit: Edit): string[] {
  const at = (...places: Place[]): Change[] =>
    edit.changes.filter((change) => places.includes(placeIn(edit.snapshot, change)));
  return [
    ...at('group').flatMap((change) => groupCommands(edit, change)),
    ...launchCommands(edit, at('source', 'distribution')),
    ...nextRefresh(edit, at('refresh')),
  ];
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
  return chained([
    awsCommand(snapshot.subject, 'ec2 create-placement-group', { 'group-name': renamed, strategy: value }),
    update(edit, { 'placement-group': renamed }),
  ]);
}
