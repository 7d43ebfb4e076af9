import type { CommandOptions } from '../model/action.js';
import type { Change } from '../model/change.js';
import { ifKnown } from '../model/fact.js';
import type { Source } from '../model/launch.js';
import { awsCommand, jsonString, shellWord } from '../text/quote.js';
import { groupOption } from './aws-cli-options.js';
import { isPinned, launchUpdate, versionVariable } from './aws-cli-policy.js';
import { type Edit, inWords, LISTS, literal, pathOf, sourceOf } from './edit.js';

/** One step of a jq program that edits a template version's data. */
function jqStep(change: Change, path: string[]): string {
  const [list, ...inside] = path;
  const device = jsonString(change.setting === 'deviceName' ? String(change.from) : (change.device ?? ''));
  const mapping = `.BlockDeviceMappings[] | select(.DeviceName == ${device})`;
  if (change.setting === 'deviceName' && change.to === null)
    return `del(.BlockDeviceMappings[.BlockDeviceMappings | map(.DeviceName) | rindex(${device})])`;
  const target =
    list === 'BlockDeviceMappings'
      ? `(${mapping}).${inside.join('.')}`
      : `.${path.map((level) => (LISTS.includes(level) ? `${level}[${change.networkInterface ?? 0}]` : level)).join('.')}`;
  if (change.to === null) return `del(${target})`;
  // The size may so far have come from the image alone.
  const ensure = change.device
    ? `if any(.BlockDeviceMappings[]?; .DeviceName == ${device}) then . else .BlockDeviceMappings += [{DeviceName: ${device}}] end | `
    : '';
  return `${ensure}${target} = ${literal(change.to)}`;
}

/** Makes the group use the new version. */
function adoption(edit: Edit, source: Source | undefined, template: CommandOptions): string[] {
  const { snapshot } = edit;
  if (!source) return ['# Then make the group use that version, unless it follows $Latest.'];
  if (snapshot.launch.from === 'refresh')
    return ['# Cancel the refresh if it still runs, and start one whose desired configuration has that version.'];
  if (isPinned(source)) return [launchUpdate(edit)];
  if (source.ref.version === '$Latest') return [];
  const modify = awsCommand(snapshot.subject, 'ec2 modify-launch-template', template);
  return [`${modify} --default-version "$${versionVariable(snapshot, source)}"`];
}

/** A command runs only if the one before it worked, since an empty variable would name another version. */
export function chained(lines: readonly string[]): string[] {
  return lines.map((line, i) => (lines[i + 1] === undefined || lines[i + 1]?.startsWith('#') ? line : `${line} &&`));
}

export function editTemplate(edit: Edit): string[] {
  const { subject } = edit.snapshot;
  const source = sourceOf(edit.changes[0] ?? {}, edit.snapshot);
  const template = source?.ref.id
    ? { 'launch-template-id': source.ref.id }
    : { 'launch-template-name': edit.name ?? 'TEMPLATE' };
  const version = String((source && ifKnown(source.settings)?.version) ?? source?.ref.version ?? '$Latest');
  // A list is replaced whole, which would lose the items that were not read.
  const isSeen = ({ to }: Change): boolean => source !== undefined || !Array.isArray(to);
  const placed = edit.changes.map((change) => ({ change, path: isSeen(change) ? pathOf(edit, change) : undefined }));
  const unnamed = placed.filter(({ path }) => !path).map(({ change }) => `# ${inWords(change)}`);
  const steps = placed.flatMap(({ change, path }) => (path ? [{ change, path }] : []));
  if (steps.length === 0) return unnamed;

  const variable = versionVariable(edit.snapshot, source);
  const answer = { query: 'LaunchTemplateVersion.VersionNumber', output: 'text' };
  const create = (options: CommandOptions): string =>
    awsCommand(subject, 'ec2 create-launch-template-version', { ...template, ...options, ...answer });
  // --source-version can only replace whole fields. To remove one, or to change part of one, the data is edited.
  if (steps.every(({ change, path }) => path.length === 1 && change.to !== null)) {
    const data = Object.fromEntries(steps.map(({ change, path }) => [path[0], change.to]));
    return [
      ...unnamed,
      ...chained([
        `${variable}=$(${create({ 'source-version': version, 'launch-template-data': data })})`,
        ...adoption(edit, source, template),
      ]),
    ];
  }
  const read = awsCommand(subject, 'ec2 describe-launch-template-versions', {
    ...template,
    versions: version,
    query: 'LaunchTemplateVersions[0].LaunchTemplateData',
    output: 'json',
  });
  const program = steps.map(({ change, path }) => jqStep(change, path)).join(' | ');
  return [
    ...unnamed,
    ...chained([
      `data=$(${read} | jq ${shellWord(program)})`,
      `${variable}=$(${create({})} --launch-template-data "$data")`,
      ...adoption(edit, source, template),
    ]),
  ];
}

export function editConfiguration(edit: Edit): string[] {
  return [
    `# A launch configuration cannot be edited. Copy ${jsonString(edit.name ?? '')} as NEW_NAME, and in the copy:`,
    ...edit.changes.map((change) => `# ${inWords(change)}`),
    awsCommand(edit.snapshot.subject, 'autoscaling update-auto-scaling-group', {
      ...groupOption(edit.snapshot),
      'launch-configuration-name': 'NEW_NAME',
    }),
  ];
}
