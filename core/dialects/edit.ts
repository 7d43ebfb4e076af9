import type { Change, Setting } from '../model/change.js';
import { ifKnown } from '../model/fact.js';
import type { Source } from '../model/launch.js';
import type { Snapshot } from '../model/snapshot.js';
import { jsonString } from '../text/quote.js';

/** The thing that holds a setting. */
export type Owner = 'template' | 'configuration' | 'group' | 'hook' | 'placement';

/** The changes of one fix that fall on one owner. */
export interface Edit {
  owner: Owner;
  /** The owner's name, if it is known. */
  name?: string;
  changes: Change[];
  snapshot: Snapshot;
}

/** A dialect's name for each setting of each owner. Dots separate the levels. */
export interface Paths extends Record<Owner, Partial<Record<Setting, string>>> {
  /** The template version inside a mixed instances policy. */
  mixedVersion: string;
  /** The security groups of a template's network interface. */
  interfaceGroups: string;
}

const ON_SOURCE: Setting[] = [
  'instanceType',
  'imageId',
  'keyName',
  'securityGroups',
  'instanceProfile',
  'ebsOptimized',
  'tenancy',
  'hibernation',
  'httpTokens',
  'metadataTags',
  'networkInterface',
  'capacityReservation',
  'volumeSize',
  'volumeKmsKey',
  'deviceName',
];

/** Pasted text has no sources. Its changes are spelt for a launch template, which is what most groups use. */
export function sourceOf({ of }: Pick<Change, 'of'>, { launch }: Snapshot): Source | undefined {
  return of === undefined ? launch.sources[0] : launch.sources.find(({ key }) => key === of);
}

export function ownerOf(change: Change, snapshot: Snapshot): Pick<Edit, 'owner' | 'name'> {
  const { setting, of } = change;
  if (setting === 'hookHeartbeat') return { owner: 'hook', name: of };
  if (setting === 'placementStrategy') return { owner: 'placement', name: of };
  const eitherPlace = setting === 'placementGroup' || setting === 'spotMaxPrice';
  if (!ON_SOURCE.includes(setting) && !(eitherPlace && of !== undefined))
    return { owner: 'group', name: snapshot.subject.group };
  const ref = sourceOf(change, snapshot)?.ref;
  return { owner: ref?.kind ?? 'template', name: ref?.name ?? ref?.id };
}

/** The path of a change in a dialect. */
export function pathOf(paths: Paths, { owner, snapshot }: Edit, change: Change): string[] | undefined {
  const source = sourceOf(change, snapshot);
  // An image that an override names is in none of the tables.
  if (change.setting === 'imageId' && source?.overrideImage) return undefined;
  if (change.setting === 'templateVersion' && snapshot.launch.mixed) return paths.mixedVersion.split('.');
  if (change.setting === 'securityGroups' && source && ifKnown(source.settings)?.groupsOnInterface) {
    return paths.interfaceGroups.split('.');
  }
  return paths[owner][change.setting]?.split('.');
}

export function isArn(change: Change): boolean {
  return String(change.to ?? change.from).startsWith('arn:');
}

export function isPlacementId(change: Change): boolean {
  return change.setting === 'placementGroup' && /^pg-[0-9a-f]{8,17}$/.test(String(change.to ?? change.from));
}

/** A line of a diff: its sign, and its text with any indent. */
export type Line = [sign: ' ' | '-' | '+', text: string];

export function indented(lines: readonly Line[]): Line[] {
  return lines.map(([sign, text]) => [sign, `  ${text}`]);
}

export function signed(sign: Line[0], texts: readonly string[]): Line[] {
  return texts.map((text) => [sign, text]);
}

/** The old value's lines, then the new one's. */
export function diff<T>(
  { from, to }: { from: T | null; to: T | null },
  write: (value: T) => string[],
  unknownOld: string,
): Line[] {
  if (from === null && to === null) return [['-', unknownOld]];
  return [...signed('-', from === null ? [] : write(from)), ...signed('+', to === null ? [] : write(to))];
}

/** The lines of each item, marked as kept, removed or added. */
export function listDiff(from: readonly string[], to: readonly string[], write: (item: string) => string[]): Line[] {
  return [
    ...from.flatMap((item) => signed(to.includes(item) ? ' ' : '-', write(item))),
    ...to.filter((item) => !from.includes(item)).flatMap((item) => signed('+', write(item))),
  ];
}

export function toText(lines: readonly Line[]): string[] {
  return lines.map(([sign, text]) => `${sign} ${text}`);
}

export function literal(value: unknown, text: (value: string) => string = jsonString): string {
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, text)).join(', ')}]`;
  return typeof value === 'string' ? text(value) : String(value);
}

/** For a change that a dialect has no spelling for. */
export function inWords({ setting, to }: Change): string {
  const name = setting.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return to === null ? `Remove the ${name}.` : `Set the ${name} to ${literal(to)}.`;
}

/** "in type "name"", for the comment above an edit. */
export function placeWords(type: string, name: string | undefined): string {
  return name === undefined ? `In the ${type}` : `In the ${type} of ${jsonString(name)}`;
}

/** What a list of types needs beyond the list itself. */
export function typeListCaveats({ snapshot }: Edit, change: Change): string[] {
  const source = sourceOf(change, snapshot);
  const weighted = snapshot.group.state === 'known' && snapshot.group.value.weighted;
  return [
    ...(source?.ref.kind === 'configuration'
      ? ['A mixed instances policy needs a launch template. Move to one first.']
      : []),
    ...(weighted ? ['The group is weighted: give every type its weight.'] : []),
  ];
}
