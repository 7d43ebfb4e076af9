import type { Change } from '../model/change.js';
import { ifKnown } from '../model/fact.js';
import type { Source } from '../model/launch.js';
import { awsCommand, type CommandOptions, jsonString, shellWord } from '../text/quote.js';
import { type Edit, inWords, LISTS, literal, pathOf, sourceOf } from './edit.js';

export function groupOption({ snapshot }: Edit): CommandOptions {
  return { 'auto-scaling-group-name': snapshot.subject.group ?? 'GROUP' };
}

export function templateSpecification(source: Source | undefined, version = source?.ref.version): object {
  const { id, name = 'TEMPLATE' } = source?.ref ?? {};
  return { ...(id ? { LaunchTemplateId: id } : { LaunchTemplateName: name }), Version: version ?? '$Default' };
}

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
      : `.${path.map((level) => (LISTS.includes(level) ? `${level}[]` : level)).join('.')}`;
  if (change.to === null) return `del(${target})`;
  // The size may so far have come from the image alone.
  const ensure = change.device
    ? `if any(.BlockDeviceMappings[]?; .DeviceName == ${device}) then . else .BlockDeviceMappings += [{DeviceName: ${device}}] end | `
    : '';
  return `${ensure}${target} = ${literal(change.to)}`;
}

/** Makes the group use the version in $version. */
function adoption(edit: Edit, source: Source | undefined, template: CommandOptions): string[] {
  const { subject, launch } = edit.snapshot;
  if (launch.from === 'refresh')
    return ['# Cancel the refresh if it still runs, and start one whose desired configuration has that version.'];
  if (source?.ref.version === '$Latest') return [];
  if (source?.ref.version === '$Default')
    return [`${awsCommand(subject, 'ec2 modify-launch-template', template)} --default-version "$version"`];
  if (launch.mixed) return ["# Then name that version in the group's mixed instances policy."];
  const [before, after] = JSON.stringify(templateSpecification(source, '')).split(/(?<="Version":")(?="\}$)/);
  const update = awsCommand(subject, 'autoscaling update-auto-scaling-group', groupOption(edit));
  return [`${update} --launch-template ${shellWord(before ?? '')}"$version"${shellWord(after ?? '')}`];
}

export function editTemplate(edit: Edit): string[] {
  const { subject } = edit.snapshot;
  const source = sourceOf(edit.changes[0] ?? {}, edit.snapshot);
  const template = source?.ref.id
    ? { 'launch-template-id': source.ref.id }
    : { 'launch-template-name': edit.name ?? 'TEMPLATE' };
  const version = String((source && ifKnown(source.settings)?.version) ?? source?.ref.version ?? '$Latest');
  const placed = edit.changes.map((change) => ({ change, path: pathOf(edit, change) }));
  const unnamed = placed.filter(({ path }) => !path).map(({ change }) => `# ${inWords(change)}`);
  const steps = placed.flatMap(({ change, path }) => (path ? [{ change, path }] : []));
  if (steps.length === 0) return unnamed;

  const answer = { query: 'LaunchTemplateVersion.VersionNumber', output: 'text' };
  const create = (options: CommandOptions): string =>
    awsCommand(subject, 'ec2 create-launch-template-version', { ...template, ...options, ...answer });
  // --source-version can only replace whole fields. To remove one, or to change part of one, the data is edited.
  if (steps.every(({ change, path }) => path.length === 1 && change.to !== null)) {
    const data = Object.fromEntries(steps.map(({ change, path }) => [path[0], change.to]));
    return [
      ...unnamed,
      `version=$(${create({ 'source-version': version, 'launch-template-data': data })})`,
      ...adoption(edit, source, template),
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
    `data=$(${read} | jq ${shellWord(program)})`,
    `version=$(${create({})} --launch-template-data "$data")`,
    ...adoption(edit, source, template),
  ];
}

export function editConfiguration(edit: Edit): string[] {
  return [
    `# A launch configuration cannot be edited. Copy ${jsonString(edit.name ?? '')} as NEW_NAME, and in the copy:`,
    ...edit.changes.map((change) => `# ${inWords(change)}`),
    awsCommand(edit.snapshot.subject, 'autoscaling update-auto-scaling-group', {
      ...groupOption(edit),
      'launch-configuration-name': 'NEW_NAME',
    }),
  ];
}
