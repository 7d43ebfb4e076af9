import { type Change, type ChangeOf, entryOf, type SpecialCode, specialCode } from '../model/change.js';
import { type Owner, PLACES } from '../model/setting-entry.js';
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
  placeIn,
  placeWords,
  signed,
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

function propDiff<T>(
  edit: Edit,
  change: Change & { from: T | null; to: T | null },
  prop: (value: T) => string,
): Line[] {
  const { cdk: around = '$prop' } = PLACES[placeIn(edit.snapshot, change)];
  return diff<T>(change, (value) => [`${around.replace('$prop', () => prop(value))},`], `// ${inWords(change)}`);
}

function healthChecks(types: string): string {
  const extra = types
    .split(',')
    .filter((type) => type !== 'EC2')
    .map((type) => `autoscaling.AdditionalHealthCheckType.${enumMember(type)}`);
  const call =
    extra.length > 0 ? `withAdditionalChecks({ ..., additionalTypes: [${extra.join(', ')}] })` : 'ec2({ ... })';
  return `healthChecks: autoscaling.HealthChecks.${call}`;
}

function alarms(names: string[]): string {
  const found = names.map((name, i) => `cloudwatch.Alarm.fromAlarmName(this, "Alarm${i}", ${jsonString(name)})`);
  return `alarms: [${found.join(', ')}]`;
}

function typeList(edit: Edit, change: ChangeOf<'instanceTypes'>): Line[] {
  const mixed = edit.snapshot.launch.mixed !== undefined;
  const sign = mixed ? ' ' : '+';
  const overrides = listDiff(mixed ? (change.from ?? []) : [], change.to ?? [], (type) => [
    `{ instanceType: new ec2.InstanceType(${jsonString(type)}) },`,
  ]);
  return [
    ...signed(
      ' ',
      typeListCaveats(edit, change).map((text) => `// ${text}`),
    ),
    ...signed('-', mixed ? [] : ['launchTemplate,']),
    [sign, 'mixedInstancesPolicy: {'],
    ...indented([
      [sign, 'launchTemplate,'],
      [sign, 'launchTemplateOverrides: ['],
      ...indented(overrides),
      [sign, '],'],
    ]),
    [sign, '},'],
  ];
}

function escapeHatch(edit: Edit, change: Change): Line[] {
  const levels = pathOf(edit, change)?.flatMap((level) => (LISTS.includes(level) ? [level, '0'] : level));
  if (!levels) return [[' ', `// ${inWords(change)}`]];
  const path = jsonString([...(edit.owner === 'template' ? ['LaunchTemplateData'] : []), ...levels].join('.'));
  const resource =
    edit.owner === 'configuration' ? 'group.node.findChild("LaunchConfig")' : `${edit.owner}.node.defaultChild`;
  const call =
    change.to === null ? `addPropertyDeletionOverride(${path})` : `addPropertyOverride(${path}, ${literal(change.to)})`;
  return [
    [' ', '// After the construct, or in place of the line that sets it:'],
    ['+', `(${resource} as CfnResource).${call};`],
  ];
}

const SPECIAL: SpecialCode<'cdk', Edit, Line[]> = {
  instanceTypes: typeList,
  metadataTags: (edit, change) =>
    propDiff(edit, change, (value: string) => `instanceMetadataTags: ${value === 'enabled'}`),
  healthCheckType: (edit, change) => propDiff(edit, change, healthChecks),
  refreshAlarms: (edit, change) => propDiff(edit, change, alarms),
};

function changeLines(edit: Edit, change: Change): Line[] {
  const names = entryOf(change.setting)[placeIn(edit.snapshot, change)];
  const special = specialCode(SPECIAL, change);
  if (names && special) return special(edit, change);
  const prop = names?.cdk;
  if (prop === undefined) return escapeHatch(edit, change);
  return propDiff<unknown>(edit, change, (value) => fillIn(prop, value, change.device));
}

export function cdk(edit: Edit): string[] {
  const lines = edit.changes.flatMap((change) => changeLines(edit, change));
  return [
    `// ${placeWords(CONSTRUCTS[edit.owner], edit.owner === 'configuration' ? edit.snapshot.subject.group : edit.name)}:`,
    ...toText(lines),
  ];
}
