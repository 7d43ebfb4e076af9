import { type Change, type ChangeOf, entryOf, type SpecialCode, specialCode } from '../model/change.js';
import { factOf } from '../model/fact.js';
import type { Owner } from '../model/setting-entry.js';
import { jsonString } from '../text/quote.js';
import {
  diff,
  type Edit,
  indented,
  inWords,
  LISTS,
  type Line,
  listDiff,
  literal,
  pathOf,
  placeWords,
  signed,
  toText,
  typeListCaveats,
} from './edit.js';

const RESOURCES: Record<Owner, string> = {
  template: 'AWS::EC2::LaunchTemplate',
  configuration: 'AWS::AutoScaling::LaunchConfiguration',
  group: 'AWS::AutoScaling::AutoScalingGroup',
  hook: 'AWS::AutoScaling::LifecycleHook or LifecycleHookSpecificationList entry',
  placement: 'AWS::EC2::PlacementGroup',
};

/** A duration as CloudFormation takes it. */
export function isoDuration(seconds: number): string {
  return seconds % 60 === 0 ? `PT${seconds / 60}M` : `PT${Math.floor(seconds / 60)}M${seconds % 60}S`;
}

/** Plain only where no YAML reader could take it for anything but this text. */
function scalar(text: string): string {
  return /^[a-z/][\w./-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text)
    ? text
    : jsonString(text);
}

const REFERENTS = {
  subnets: 'subnets',
  securityGroups: 'securityGroups',
  targetGroups: 'targetGroups',
  placementGroup: 'placementGroups',
  keyName: 'keyPairs',
} as const;

/** The template reader gives a resource of the same template its logical id, and a fact under that id. */
function isLogicalId({ snapshot }: Edit, { setting }: Change, text: string): boolean {
  if (snapshot.origin !== 'template' || !(setting in REFERENTS) || !/^[a-z\d]+$/i.test(text)) return false;
  return factOf<unknown>(snapshot[REFERENTS[setting as keyof typeof REFERENTS]], text).state === 'known';
}

function under(name: string, lines: readonly Line[], sign: Line[0] = ' '): Line[] {
  return [[sign, `${name}:`], ...indented(lines)];
}

function typeList(edit: Edit, change: ChangeOf<'instanceTypes'>): Line[] {
  const overrides = (from: string[]): Line[] =>
    listDiff(from, change.to ?? [], (type) => [`- InstanceType: ${scalar(type)}`]);
  const caveats = signed(
    ' ',
    typeListCaveats(edit, change).map((text) => `# ${text}`),
  );
  if (edit.snapshot.launch.mixed)
    return [
      ...caveats,
      ...under('MixedInstancesPolicy', under('LaunchTemplate', under('Overrides', overrides(change.from ?? [])))),
    ];
  const inside: Line[] = [
    ['+', 'LaunchTemplateSpecification: ... # what LaunchTemplate held'],
    ...under('Overrides', overrides([]), '+'),
  ];
  return [
    ...caveats,
    ['-', 'LaunchTemplate: ...'],
    ...under('MixedInstancesPolicy', under('LaunchTemplate', inside, '+'), '+'),
  ];
}

/** One entry of a list: named by its device, or else starting with the changed line itself. */
function entry(change: Change, lines: readonly Line[]): Line[] {
  if (change.device !== undefined) return [[' ', `- DeviceName: ${scalar(change.device)}`], ...indented(lines)];
  const own = lines.map(([sign, text]): Line => [sign, `- ${text}`]);
  return change.setting === 'deviceName' && change.to === null ? [...own, ['-', '  ...']] : own;
}

const SPECIAL: SpecialCode<'cloudformation', Edit, Line[]> = { instanceTypes: typeList };

function changeLines(edit: Edit, change: Change): Line[] {
  const special = specialCode(SPECIAL, change);
  if (special) return special(edit, change);
  const path = pathOf(edit, change);
  if (!path) return [[' ', `# ${inWords(change)}`]];
  const isDuration = entryOf(change.setting).type === 'duration';
  const quote = (text: string): string => (isLogicalId(edit, change, text) ? `!Ref ${text}` : scalar(text));
  const write = (value: unknown): string[] => [
    `${path.at(-1)}: ${literal(isDuration ? isoDuration(Number(value)) : value, quote)}`,
  ];
  return path
    .slice(0, -1)
    .reduceRight(
      (lines, level) => under(level, LISTS.includes(level) ? entry(change, lines) : lines),
      diff<unknown>(change, write, `${path.at(-1)}: ...`),
    );
}

export function cloudformation(edit: Edit): string[] {
  const address =
    edit.owner === 'group' && edit.snapshot.origin === 'template' ? edit.snapshot.subject.address : undefined;
  const lines = edit.changes.flatMap((change) => changeLines(edit, change));
  const place = address === undefined ? placeWords(RESOURCES[edit.owner], edit.name) : `In ${address}`;
  return [`# ${place}:`, ...toText(edit.owner === 'template' ? under('LaunchTemplateData', lines) : lines)];
}
