// A group's launch template and mixed instances policy, as the AWS CLI takes them.
import { type Change, entryOf } from '../model/change.js';
import type { Launch, Source, SourceRef } from '../model/launch.js';
import { overridesAfter } from '../model/overrides.js';
import { fieldOf, settingsAt } from '../model/setting-fields.js';
import type { Snapshot } from '../model/snapshot.js';
import { awsCommand, shellWord } from '../text/quote.js';
import { groupOption } from './aws-cli-options.js';
import { type Edit, ownerOf, placeIn, sourceOf } from './edit.js';

/** The shell variable that holds the number of a source's new version. */
export function versionVariable({ launch }: Snapshot, source: Source | undefined): string {
  const index = source ? launch.sources.indexOf(source) : 0;
  return index > 0 ? `version${index + 1}` : 'version';
}

export function isPinned({ ref }: Source): boolean {
  return ref.version !== '$Latest' && ref.version !== '$Default';
}

function specification({ id, name, version }: SourceRef): object {
  return { ...(id ? { LaunchTemplateId: id } : { LaunchTemplateName: name }), Version: version ?? '$Default' };
}

function sourceAfter(snapshot: Snapshot, source: Source, changes: readonly Change[]): Source {
  const after = { ...source, ref: { ...source.ref } };
  for (const change of changes.filter((one) => sourceOf(one, snapshot) === source)) {
    if (change.setting === 'instanceTypes') after.overrides = overridesAfter(after, change);
    else if (change.setting === 'templateVersion') after.ref.version = change.to ?? undefined;
    else if (change.setting === 'imageId' && source.overrideImage) after.overrideImage = change.to ?? undefined;
    else if (ownerOf(change, snapshot).owner === 'template' && isPinned(source))
      after.ref.version = `$${versionVariable(snapshot, source)}`;
  }
  return after;
}

function distributionAfter(snapshot: Snapshot, changes: readonly Change[]): object | undefined {
  const old: Record<string, unknown> = { ...snapshot.launch.mixed };
  const own = changes.filter((change) => placeIn(snapshot, change) === 'distribution');
  const entries = settingsAt('distribution').map((setting) => {
    const change = own.findLast((one) => one.setting === setting);
    // Only an empty string removes the maximum price.
    return [entryOf(setting).distribution?.aws, change ? (change.to ?? '') : old[fieldOf(setting)]];
  });
  const fields = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  // AWS refuses a pool count beside any other strategy.
  if ((fields.SpotAllocationStrategy ?? 'lowest-price') !== 'lowest-price') delete fields.SpotInstancePools;
  return Object.keys(fields).length > 0 ? fields : undefined;
}

function policyTemplate(launch: Launch, sources: readonly Source[]): object {
  const main = sources.find(({ ownTemplate }) => !ownTemplate)?.ref ?? launch.template;
  const Overrides = sources
    .flatMap((source) => (source.overrides ?? []).map((override) => ({ ...override, source })))
    .sort((a, b) => a.position - b.position)
    .map(({ type, weight, requirements, source }) => ({
      LaunchTemplateSpecification: source.ownTemplate ? specification(source.ref) : undefined,
      InstanceType: type,
      InstanceRequirements: requirements,
      WeightedCapacity: weight,
      ImageId: source.overrideImage,
    }));
  return { LaunchTemplateSpecification: main && specification(main), Overrides };
}

/** JSON as one word, in which the shell fills in only the variables for new versions. */
function withVariables(value: object): string {
  const parts = JSON.stringify(value).split(/(?<=[{,]"Version":")(\$version\d*)(?=")/);
  return parts.map((part, i) => (i % 2 === 0 ? shellWord(part) : `"${part}"`)).join('');
}

/** Whether all that `launchUpdate` would replace was read. */
export function isLaunchSeen({ launch }: Snapshot): boolean {
  return launch.sources.length > 0 && launch.sources.every(({ ref }) => ref.kind === 'template');
}

/** AWS replaces a list of overrides whole, so this writes all of the policy, with every change so far. */
export function launchUpdate({ snapshot, earlier, changes }: Edit): string {
  const { launch, subject } = snapshot;
  const all = [...earlier, ...changes];
  const sources = launch.sources.map((source) => sourceAfter(snapshot, source, all));
  const update = awsCommand(subject, 'autoscaling update-auto-scaling-group', groupOption(snapshot));
  const [only] = sources;
  if (only && !launch.mixed && !only.overrides)
    return `${update} --launch-template ${withVariables(specification(only.ref))}`;
  const policy = {
    LaunchTemplate: policyTemplate(launch, sources),
    InstancesDistribution: distributionAfter(snapshot, all),
  };
  return `${update} --mixed-instances-policy ${withVariables(policy)}`;
}
