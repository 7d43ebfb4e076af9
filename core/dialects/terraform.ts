import { type Change, type ChangeOf, entryOf, type Setting, type SpecialCode, specialCode } from '../model/change.js';
import type { Owner } from '../model/setting-entry.js';
import { hclString } from '../text/quote.js';
import {
  diff,
  type Edit,
  indented,
  inWords,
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
  template: 'aws_launch_template',
  configuration: 'aws_launch_configuration',
  group: 'aws_autoscaling_group',
  hook: 'aws_autoscaling_lifecycle_hook or initial_lifecycle_hook',
  placement: 'aws_placement_group',
};

/** A duration as Terraform takes it. */
export function goDuration(seconds: number): string {
  return seconds % 60 === 0 && seconds > 0 ? `${seconds / 60}m` : `${seconds}s`;
}

const ADDRESS = /^((?:module\.[\w-]+(?:\[[^\]]*\])?\.)*)((?:data\.)?aws_\w+\.[\w-]+(?:\[(?:\d+|"[\w .-]*")\])?)$/;
const ID_ATTRIBUTES: Partial<Record<Setting, string>> = { subnets: 'id', securityGroups: 'id', targetGroups: 'arn' };

/** The plan reader gives a resource that has no id yet its address. In code, that is a reference to the id. */
function reference({ snapshot }: Edit, { setting }: Change, text: string): string | undefined {
  const [, module, local] = (snapshot.origin === 'plan' && ADDRESS.exec(text)) || [];
  if (!local || !ID_ATTRIBUTES[setting]) return undefined;
  const ownModule = ADDRESS.exec(snapshot.subject.address ?? '')?.[1];
  return `${local}.${ID_ATTRIBUTES[setting]}${module === ownModule ? '' : ' /* passed in from its own module */'}`;
}

function block(name: string, lines: readonly Line[], sign: Line[0] = ' '): Line[] {
  return [[sign, `${name} {`], ...indented(lines), [sign, '}']];
}

function typeList(edit: Edit, change: ChangeOf<'instanceTypes'>): Line[] {
  const overrides = (from: string[]): Line[] =>
    listDiff(from, change.to ?? [], (type) => [`override { instance_type = ${hclString(type)} }`]);
  const caveats = signed(
    ' ',
    typeListCaveats(edit, change).map((text) => `# ${text}`),
  );
  if (edit.snapshot.launch.mixed)
    return [...caveats, ...block('mixed_instances_policy', block('launch_template', overrides(change.from ?? [])))];
  const specification: Line = [
    '+',
    'launch_template_specification { ... } # the same template: launch_template_id and version',
  ];
  return [
    ...caveats,
    ['-', 'launch_template { ... }'],
    ...block('mixed_instances_policy', block('launch_template', [specification, ...overrides([])], '+'), '+'),
  ];
}

function isRootDevice({ snapshot }: Edit, device: string | undefined): boolean {
  return Object.values(snapshot.images).some((image) => image.state === 'known' && image.value.rootDevice === device);
}

const SPECIAL: SpecialCode<'terraform', Edit, Line[]> = { instanceTypes: typeList };

function changeLines(edit: Edit, change: Change): Line[] {
  const special = specialCode(SPECIAL, change);
  if (special) return special(edit, change);
  const path = pathOf(edit, change);
  if (!path) return [[' ', `# ${inWords(change)}`]];
  const [outer, ...inner] = path.slice(0, -1);
  const name = path.at(-1);
  const isDuration = entryOf(change.setting).type === 'duration';
  const quote = (text: string): string => reference(edit, change, text) ?? hclString(text);
  const write = (value: unknown): string[] => [
    `${name} = ${literal(isDuration ? goDuration(Number(value)) : value, quote)}`,
  ];
  const own = inner.reduceRight((lines, level) => block(level, lines), diff<unknown>(change, write, `${name} = ...`));
  if (outer === undefined) return own;
  if (change.setting === 'deviceName' && change.to === null) return block(outer, [...own, ['-', '...']], '-');
  if (edit.owner === 'configuration' && change.device && isRootDevice(edit, change.device))
    return block('root_block_device', own);
  return block(outer, change.device ? [[' ', `device_name = ${hclString(change.device)}`], ...own] : own);
}

export function terraform(edit: Edit): string[] {
  const { origin, subject } = edit.snapshot;
  const name = (edit.owner === 'group' && subject.address) || edit.name;
  const place = origin === 'plan' && ADDRESS.test(name ?? '') ? `In ${name}` : placeWords(RESOURCES[edit.owner], name);
  return [`# ${place}:`, ...toText(edit.changes.flatMap((change) => changeLines(edit, change)))];
}
