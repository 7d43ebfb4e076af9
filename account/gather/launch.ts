import { type Fact, ifKnown, known, mapFact, notRead } from '../../core/model/fact.js';
import type { Override } from '../../core/model/launch.js';
import {
  imageIdOf,
  type Launch,
  type LaunchSettings,
  type Source,
  type SourceRef,
  sourceKey,
} from '../../core/model/launch.js';
import { distinct, groupBy } from '../../core/model/lists.js';
import type { Instant } from '../../core/model/time.js';
import type { Item } from '../account.js';
import { fromConfiguration, fromTemplate } from './launch-settings.js';
import type { Reader } from './reader.js';
import { readSettings } from './settings.js';

/** A group and a refresh's desired configuration both have this shape. */
export type LaunchSpec = Pick<
  Item<'AutoScalingGroups'>,
  'LaunchConfigurationName' | 'LaunchTemplate' | 'MixedInstancesPolicy'
>;

type MixedTemplate = NonNullable<LaunchSpec['MixedInstancesPolicy']>['LaunchTemplate'];
type Listed = NonNullable<NonNullable<MixedTemplate>['Overrides']>[number] & { position: number };

function templateRef(template: LaunchSpec['LaunchTemplate']): SourceRef | undefined {
  if (!template?.LaunchTemplateId && !template?.LaunchTemplateName) return undefined;
  return {
    kind: 'template',
    id: template.LaunchTemplateId || undefined,
    name: template.LaunchTemplateName || undefined,
    version: template.Version || '$Default',
  };
}

export function mainTemplateOf(spec: LaunchSpec): SourceRef | undefined {
  return (
    templateRef(spec.MixedInstancesPolicy?.LaunchTemplate?.LaunchTemplateSpecification) ??
    templateRef(spec.LaunchTemplate)
  );
}

/** Every template that a group names. */
export function templatesOf(spec: LaunchSpec): SourceRef[] {
  const overrides = spec.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? [];
  return distinct([mainTemplateOf(spec), ...overrides.map((one) => templateRef(one.LaunchTemplateSpecification))]);
}

export async function readLaunchSettings(
  reader: Reader,
  { kind, id, name, version = '$Default' }: SourceRef,
): Promise<Fact<LaunchSettings>> {
  return kind === 'configuration'
    ? mapFact(await reader.one('LaunchConfigurations', { id: name ?? '' }), fromConfiguration)
    : mapFact(await reader.one('LaunchTemplateVersions', { id, name, version }), fromTemplate);
}

/** The types that match any of the requirements. The image's architecture narrows them, as it does for AWS. */
async function readMatchingTypes(reader: Reader, source: Source, wanted: unknown[]): Promise<Fact<string[]>> {
  const id = imageIdOf(source);
  const architecture = id?.startsWith('ami-') ? ifKnown(await reader.one('Images', { id }))?.Architecture : undefined;
  if (architecture === undefined) return notRead;
  const answers = await Promise.all(
    wanted.map((requirements) => reader.list('MatchingInstanceTypes', { requirements, architecture })),
  );
  const failed = answers.find((answer) => answer.state !== 'known');
  return (
    failed ?? known(distinct(answers.flatMap((answer) => ifKnown(answer) ?? []).map((match) => match.InstanceType)))
  );
}

function toOverride({ position, InstanceType, WeightedCapacity, InstanceRequirements }: Listed): Override {
  return { position, type: InstanceType, weight: WeightedCapacity?.toString(), requirements: InstanceRequirements };
}

async function readSource(reader: Reader, key: string, ref: SourceRef, overrides: Listed[]): Promise<Source> {
  const types = distinct(overrides.map((override) => override.InstanceType));
  const requirements = distinct(overrides.map((override) => override.InstanceRequirements));
  const source: Source = {
    key,
    ref,
    settings: await readLaunchSettings(reader, ref),
    overrideTypes: types.length > 0 ? types : undefined,
    overrides: overrides.length > 0 ? overrides.map(toOverride) : undefined,
    ownTemplate: overrides.some((override) => templateRef(override.LaunchTemplateSpecification)),
    overrideImage: overrides[0]?.ImageId,
  };
  return requirements.length > 0
    ? { ...source, matchingTypes: await readMatchingTypes(reader, source, requirements) }
    : source;
}

/** One source for each pair of template version and image that the overrides use. */
function readSources(reader: Reader, spec: LaunchSpec): Promise<Source[]> {
  const name = spec.LaunchConfigurationName;
  const main = mainTemplateOf(spec) ?? (name ? ({ kind: 'configuration', name } as const) : undefined);
  if (!main) return Promise.resolve([]);
  const refOf = (override?: Listed): SourceRef => templateRef(override?.LaunchTemplateSpecification) ?? main;
  const overrides = (spec.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? []).map((one, position) => ({
    ...one,
    position,
  }));
  const sets = [...groupBy(overrides, (override) => JSON.stringify([refOf(override), override.ImageId])).values()];
  const keyed: { key: string; own: Listed[] }[] = [];
  for (const own of sets.length > 0 ? sets : [[]]) keyed.push({ key: sourceKey(refOf(own[0]), keyed), own });
  return Promise.all(keyed.map(({ key, own }) => readSource(reader, key, refOf(own[0]), own)));
}

/** `since` is when this specification took effect, if that is known. */
export async function readLaunch(
  reader: Reader,
  spec: LaunchSpec,
  from: Launch['from'],
  since?: Instant,
): Promise<Launch> {
  const sources = await readSources(reader, spec);
  const changes = distinct([since, ...sources.map(({ settings }) => ifKnown(settings)?.createdAt)]);
  const policy = spec.MixedInstancesPolicy;
  const distribution = policy?.InstancesDistribution;
  return {
    from,
    sources,
    mixed: policy && readSettings('distribution', distribution ?? {}, {}),
    template: policy && mainTemplateOf(spec),
    changedAt: changes.length > 0 ? Math.max(...changes) : undefined,
  };
}
