import { type Change, type ChangeOf, entryOf, type SpecialCode, specialCode } from '../model/change.js';
import { ifKnown, notRead } from '../model/fact.js';
import type { Source } from '../model/launch.js';
import { type Owner, PLACES } from '../model/setting-entry.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import { jsonString } from '../text/quote.js';
import { isLogicalId } from './cloudformation.js';
import {
  diff,
  type Edit,
  interfaceOf,
  inWords,
  LISTS,
  type Line,
  literal,
  type OverrideStyle,
  overridesDiff,
  pathOf,
  placeIn,
  placeWords,
  signed,
  sourceOf,
  toText,
  typeListCaveats,
} from './edit.js';

const CONSTRUCTS: Record<Owner, string> = {
  template: 'ec2.LaunchTemplate',
  // The CDK makes a launch configuration from the group's own props.
  configuration: 'autoscaling.AutoScalingGroup',
  group: 'autoscaling.AutoScalingGroup',
  hook: 'autoscaling.LifecycleHook',
  placement: 'ec2.PlacementGroup',
};

const AFTER = '// After the construct:';

function enumMember(value: unknown): string {
  return String(value).toUpperCase().replace(/\W/g, '_');
}

/** Fills in a prop of the table of settings. One pass, so that a user's own "$value" stays text. */
function fillIn(prop: string, value: unknown, device = ''): string {
  const parts: Record<string, string> = {
    $value: literal(value),
    $number: String(Number(value)),
    $ENUM: enumMember(value),
    $device: jsonString(device),
  };
  return prop.replace(/\$\w+/g, (name) => parts[name] ?? name);
}

/** Indents lines of TypeScript by their brackets, and ends each value with a comma. */
function laidOut(lines: readonly Line[]): Line[] {
  let depth = 0;
  return lines.map(([sign, text]) => {
    if (/^[)}\]]/.test(text)) depth -= 1;
    const indent = '  '.repeat(depth);
    const opens = /[({[]$/.test(text);
    if (opens) depth += 1;
    return [sign, `${indent}${text}${opens || text.startsWith('//') || text === '...' ? '' : ','}`];
  });
}

/** The prop's old and new line, among the lines that enclose it. */
function propDiff<T>(
  edit: Edit,
  change: Change & { from: T | null; to: T | null },
  prop: string,
  write: (value: T, line: string) => string = (value, line) => fillIn(line, value),
): Line[] {
  const { cdk: around = '$prop' } = PLACES[placeIn(edit.snapshot, change)];
  const lines = around.replace('$prop', () => prop).split('\n');
  return laidOut(
    lines.flatMap((line): Line[] =>
      /\$(?!device)/.test(line)
        ? diff<T>(change, (value) => [write(value, line)], `// ${inWords(change)}`)
        : [[' ', fillIn(line, '', change.device)]],
    ),
  );
}

/** The grace period is an option of the same call, and stays. */
function healthChecks({ snapshot }: Edit, types: string): string {
  const extra = types
    .split(',')
    .filter((type) => type !== 'EC2')
    .map((type) => `autoscaling.AdditionalHealthCheckType.${enumMember(type)}`);
  const grace = groupOf(snapshot)?.gracePeriod;
  const options = [
    ...(extra.length > 0 ? [`additionalTypes: [${extra.join(', ')}]`] : []),
    ...(grace ? [`gracePeriod: Duration.seconds(${grace})`] : []),
  ];
  const call = extra.length > 0 ? 'withAdditionalChecks' : 'ec2';
  return `healthChecks: autoscaling.HealthChecks.${call}(${options.length > 0 ? `{ ${options.join(', ')} }` : ''})`;
}

/** Key.fromKeyArn throws on an alias. */
function kmsKey(id: string): string {
  const find = id.startsWith('alias/') ? 'Alias.fromAliasName' : 'Key.fromKeyArn';
  return `kmsKey: kms.${find}(this, "VolumeKey", ${jsonString(id)})`;
}

function alarms(names: string[]): string {
  const found = names.map((name, i) => `cloudwatch.Alarm.fromAlarmName(this, "Alarm${i}", ${jsonString(name)})`);
  return `alarms: [${found.join(', ')}]`;
}

function overrideStyle(source: Source | undefined): OverrideStyle {
  return {
    type: (name) => `instanceType: new ec2.InstanceType(${jsonString(name)})`,
    rest: ({ weight }) => [
      ...(weight === undefined ? [] : [`weightedCapacity: ${Number(weight)}`]),
      ...(source?.overrideImage
        ? [`// With the image ${jsonString(source.overrideImage)}, through addPropertyOverride.`]
        : []),
      ...(source?.ownTemplate ? ['launchTemplate: ownTemplate'] : []),
    ],
    around: (type, rest, sign) =>
      rest.length > 0 ? [[sign, '{'], ...type, ...rest, [sign, '}']] : type.map(([own, text]) => [own, `{ ${text} }`]),
  };
}

/** The mixedInstancesPolicy prop throws beside machineImage or instanceType, so a first policy is set on the resource. */
function firstPolicy(types: readonly string[]): Line[] {
  const overrides = types.map((type) => `{ instanceType: ${jsonString(type)} }`);
  return [
    [' ', AFTER],
    ...signed('+', [
      'const cfnGroup = group.node.defaultChild as autoscaling.CfnAutoScalingGroup;',
      'cfnGroup.mixedInstancesPolicy = {',
      '  launchTemplate: {',
      '    launchTemplateSpecification: cfnGroup.launchTemplate!,',
      `    overrides: [${overrides.join(', ')}],`,
      '  },',
      '};',
      'cfnGroup.launchTemplate = undefined;',
    ]),
  ];
}

function typeList(edit: Edit, change: ChangeOf<'instanceTypes'>): Line[] {
  const caveats = typeListCaveats(edit, change).map((text): Line => [' ', `// ${text}`]);
  if (!edit.snapshot.launch.mixed) return [...caveats, ...firstPolicy(change.to ?? [])];
  const source = sourceOf(change, edit.snapshot);
  const overrides = overridesDiff(edit, change, overrideStyle(source));
  if (source?.ownTemplate)
    caveats.push([' ', `// For ownTemplate, write your construct of the template ${jsonString(source.key)}.`]);
  const [open, close] = [
    signed(' ', ['mixedInstancesPolicy: {', 'launchTemplateOverrides: [']),
    signed(' ', [']', '}']),
  ];
  return [...caveats, ...laidOut([...open, ...overrides, ...close])];
}

/** Sets a property of the construct's resource to the TypeScript in `value`, or removes it. */
export function escapeHatchCall(owner: Owner, path: string, value: string | undefined): string {
  const resource = owner === 'configuration' ? 'group.node.findChild("LaunchConfig")' : `${owner}.node.defaultChild`;
  const name = jsonString(owner === 'template' ? `LaunchTemplateData.${path}` : path);
  const call = value === undefined ? `addPropertyDeletionOverride(${name})` : `addPropertyOverride(${name}, ${value})`;
  return `(${resource} as CfnResource).${call};`;
}

/** The paths of the overrides that hold the change, if overrides do. */
function overridePaths({ snapshot }: Edit, change: Change): string[] | undefined {
  const { overrides = [], overrideImage, ownTemplate } = sourceOf(change, snapshot) ?? {};
  const inEach = (path: string): string[] =>
    overrides.map(({ position }) => `MixedInstancesPolicy.LaunchTemplate.Overrides.${position}.${path}`);
  if (change.setting === 'imageId' && overrideImage) return inEach('ImageId');
  return change.setting === 'templateVersion' && ownTemplate
    ? inEach('LaunchTemplateSpecification.Version')
    : undefined;
}

const OWN_TEMPLATE = '// If the group has machineImage, its template is group.node.findChild("LaunchTemplate").';

const OWN_LIST = '// If your code lists NetworkInterfaces itself, edit that list instead: this line would replace it.';

/** The construct makes one plain interface at most. So the code has a list, which a path into it would replace. */
function isInOwnList({ snapshot }: Edit, change: Change): boolean {
  const interfaces = ifKnown(sourceOf(change, snapshot)?.settings ?? notRead)?.interfaces ?? [];
  return change.setting === 'networkInterface' || (change.networkInterface !== undefined && interfaces.length > 1);
}

function interfaceDiff(edit: Edit, change: Change, name: string, quote: (text: string) => string): Line[] {
  const { deviceIndex, cardIndex } = interfaceOf(change, edit.snapshot) ?? {};
  const identity = signed(' ', [
    ...(deviceIndex === undefined ? [] : [`DeviceIndex: ${deviceIndex}`]),
    ...(cardIndex ? [`NetworkCardIndex: ${cardIndex}`] : []),
  ]);
  const own = diff<unknown>(change, (value) => [`${name}: ${literal(value, quote)}`], `${name}: ...`);
  return [[' ', '// In its list of network interfaces:'], ...laidOut([[' ', '{'], ...identity, ...own, [' ', '}']])];
}

function propertyPaths(edit: Edit, change: Change): string[] {
  const index = String(change.networkInterface ?? 0);
  const levels = pathOf(edit, change)?.flatMap((level) => (LISTS.includes(level) ? [level, index] : level));
  return overridePaths(edit, change) ?? (levels ? [levels.join('.')] : []);
}

/** Where the group's resource holds the version of a launch source. */
export function versionPaths(snapshot: Snapshot, of: string | undefined): string[] {
  const change: Change = { setting: 'templateVersion', of, from: null, to: null };
  return propertyPaths({ dialect: 'cdk', owner: 'group', changes: [change], earlier: [], snapshot }, change);
}

function escapeHatch(edit: Edit, change: Change): Line[] {
  const paths = propertyPaths(edit, change);
  if (paths.length === 0) return [[' ', `// ${inWords(change)}`]];
  const quote = (text: string): string =>
    isLogicalId(edit, change, text) ? `{ Ref: ${jsonString(text)} }` : jsonString(text);
  if (isInOwnList(edit, change)) return interfaceDiff(edit, change, String(pathOf(edit, change)?.at(-1)), quote);
  const value = change.to === null ? undefined : literal(change.to, quote);
  return [
    [' ', AFTER],
    ...signed(' ', edit.owner === 'template' ? [OWN_TEMPLATE] : []),
    ...signed(' ', change.networkInterface === undefined ? [] : [OWN_LIST]),
    ...paths.map((path): Line => ['+', escapeHatchCall(edit.owner, path, value)]),
  ];
}

/** A mapping without its name does not compile, so a removal takes all of it. */
function deviceDiff(_edit: Edit, change: ChangeOf<'deviceName'>): Line[] {
  const name = diff(change, (device) => [`deviceName: ${jsonString(device)}`], 'deviceName: ...');
  const mapping: Line[] =
    change.to === null ? [['-', '{'], ...name, ['-', '...'], ['-', '}']] : [[' ', '{'], ...name, [' ', '}']];
  return laidOut([[' ', 'blockDevices: ['], ...mapping, [' ', ']']]);
}

const SPECIAL: SpecialCode<'cdk', Edit, Line[]> = {
  deviceName: deviceDiff,
  instanceTypes: typeList,
  metadataTags: (edit, change) =>
    propDiff(edit, change, '$value', (value: string) => `instanceMetadataTags: ${value === 'enabled'}`),
  healthCheckType: (edit, change) => propDiff(edit, change, '$value', (types: string) => healthChecks(edit, types)),
  refreshAlarms: (edit, change) => propDiff(edit, change, '$value', alarms),
  volumeKmsKey: (edit, change) => propDiff(edit, change, '// In the options of the volume at $device:\n$value', kmsKey),
};

function changeLines(edit: Edit, change: Change): Line[] {
  const names = entryOf(change.setting)[placeIn(edit.snapshot, change)];
  const special = specialCode(SPECIAL, change);
  if (names && special) return special(edit, change);
  const prop = names?.cdk;
  if (prop === undefined) return escapeHatch(edit, change);
  return propDiff<unknown>(edit, change, prop);
}

/** The props come first. The statements follow under one heading, each remark once. */
function inOrder(parts: readonly Line[][]): Line[] {
  const isStatement = (part: Line[]): boolean => part.some(([, text]) => text === AFTER);
  const statements = parts.filter(isStatement).flat();
  const isRepeated = ([sign, text]: Line, i: number): boolean =>
    sign === ' ' && statements.findIndex(([, other]) => other === text) < i;
  return [...parts.filter((part) => !isStatement(part)).flat(), ...statements.filter((one, i) => !isRepeated(one, i))];
}

export function cdk(edit: Edit): string[] {
  const lines = inOrder(edit.changes.map((change) => changeLines(edit, change)));
  return [
    `// ${placeWords(CONSTRUCTS[edit.owner], edit.owner === 'configuration' ? edit.snapshot.subject.group : edit.name)}:`,
    ...toText(lines),
  ];
}
