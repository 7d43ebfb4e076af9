import type { Fleet } from '../../cost/fleet.js';
import { fleetsWith, monthlyCost } from '../../cost/monthly-cost.js';
import type { Change } from '../../model/change.js';
import { ifKnown, lookUp } from '../../model/fact.js';
import { catalogueTypes } from '../../model/instance-catalogue.js';
import { type Source, typesOf } from '../../model/launch.js';
import { capabilitiesOf, imageOf, isOffered, placementGroupOf, zonesOf } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Image, InstanceType } from '../../model/resources.js';
import type { Snapshot } from '../../model/snapshot.js';
import { listed } from '../../text/words.js';
import { hasLikeAccelerators } from './accelerators.js';
import { misfit, refusesStrategy } from './type-fit.js';

export interface Wish {
  /** The source that launches the type. Pasted text has none. */
  source?: Source;
  /** What a message tells of the image or the placement strategy, for when the account cannot. */
  image?: Partial<Image>;
  strategy?: string;
  /** Drops the rule that a substitute is no smaller. */
  maySize?: 'shrink';
  where?(candidate: InstanceType): boolean;
}

export interface Substitutes {
  /** Best first. Empty when the original is not in the catalogue, or nothing fits. */
  types: InstanceType[];
  /** Whether types that fit were left out for being many times the size. */
  oversized: boolean;
  /** The group with each of the types whose price could put it first. */
  rivals: Fleet[];
  checked: string[];
  notChecked: string[];
}

interface NameParts {
  series: string;
  generation: number;
  options: string;
}

/** A search asks about each of a thousand types several times, and they have few families. */
const partsByFamily = new Map<string, NameParts>();

/** "m7i-flex.large" is series m, generation 7, options "i-flex". */
function nameParts(name: string): NameParts {
  const family = name.slice(0, name.indexOf('.') + 1) || name;
  const known = partsByFamily.get(family);
  if (known) return known;
  const [, series = '', generation = '0', options = ''] = /^([a-z]+)(\d*)([^.]*)/.exec(family) ?? [];
  const parts = { series, generation: Number(generation), options };
  partsByFamily.set(family, parts);
  return parts;
}

/** The catalogue marks some Nitro families, such as c5 and m6i, as not current. They serve when no current type is near. */
function isRecent(type: InstanceType): boolean {
  return type.current || nameParts(type.name).generation >= 5;
}

const GENERAL_SERIES = ['t', 'c', 'm', 'r'];

/** Such a type is bought for its bandwidth or its EFA, which a plain type of its size lacks. */
function hasFastNetwork({ name }: InstanceType): boolean {
  const { series, options } = nameParts(name);
  return series === 'hpc' || (GENERAL_SERIES.includes(series) && options.includes('n'));
}

/** Whether the candidate can do the original's kind of work, without hardware that it would only pay for. */
function sameKindAs(original: InstanceType): (candidate: InstanceType) => boolean {
  const own = nameParts(original.name).series;
  // Old general types came with a disk, whether or not it was wanted.
  const leastDisk = isRecent(original) || !GENERAL_SERIES.includes(own) ? original.localDiskGB : 0;
  const needsFastNetwork = hasFastNetwork(original);
  return (candidate) => {
    const { name, accelerators, localDiskGB } = candidate;
    const { series } = nameParts(name);
    if (original.accelerators > 0) return series === own && hasLikeAccelerators(original, candidate);
    if (needsFastNetwork && !hasFastNetwork(candidate)) return false;
    return accelerators === 0 && localDiskGB >= leastDisk && (series === own || GENERAL_SERIES.includes(series));
  };
}

/** Twice the size at most, or four times the memory on the same vCPUs. */
function isFairSize(original: InstanceType, candidate: InstanceType): boolean {
  // Most families start at "large", so the tiny types have nothing nearer.
  if (candidate.accelerators === 0 && candidate.vcpus <= 2 && candidate.memoryMiB <= 8192) return true;
  const [vcpus, memory] = [candidate.vcpus / original.vcpus, candidate.memoryMiB / original.memoryMiB];
  // Older families have a little less, as 15.25 GiB for 16.
  const slack = 1.1;
  return vcpus <= 2 && vcpus * memory <= 4 * slack && candidate.accelerators <= 2 * original.accelerators;
}

/** 1 is one doubling of vCPUs or memory. */
function sizeGap(original: InstanceType, candidate: InstanceType): number {
  const ratios = [candidate.vcpus / original.vcpus, candidate.memoryMiB / original.memoryMiB];
  return ratios.reduce((sum, ratio) => sum + Math.abs(Math.log2(ratio)), 0);
}

/** Size weighs most. The rest breaks ties toward the familiar. */
function distanceFrom(original: InstanceType): (candidate: InstanceType) => number {
  const from = nameParts(original.name);
  const familiar = `aig${from.options}`;
  return (candidate) => {
    const to = nameParts(candidate.name);
    return (
      sizeGap(original, candidate) +
      (candidate.current ? 0 : 2.5) +
      (to.options.split('').every((letter) => familiar.includes(letter)) ? 0 : 0.4) +
      (to.series === from.series ? 0 : 0.2) +
      (to.generation < from.generation ? 0.03 : 0.01) * Math.abs(to.generation - from.generation) +
      (to.options.includes('a') === from.options.includes('a') ? 0 : 0.005)
    );
  };
}

/** What a low price does not make up for. Each drawback outweighs those after it. */
function drawbacks(original: InstanceType, candidate: InstanceType): number {
  // A burstable type is cheap because it cannot work all the time.
  const bursts = candidate.burstable && !original.burstable;
  // Only Nitro types require ENA. The others give disks and interfaces other names.
  const leavesNitro = original.ena === 'required' && candidate.ena !== 'required';
  const isMuchOlder = nameParts(candidate.name).generation < nameParts(original.name).generation - 1;
  return 4 * Number(bursts) + 2 * Number(leavesNitro) + Number(isMuchOlder);
}

/** So many of the nearest in size have their price read. With the group's own types, that is one call. */
const MOST_PRICED = 40;

/** The cheapest first, then those with no price, the closest first. Types with a drawback come last. */
function rank(
  snapshot: Snapshot,
  original: InstanceType,
  fair: readonly InstanceType[],
  { source, maySize }: Wish,
): Pick<Substitutes, 'types' | 'rivals'> {
  const distance = distanceFrom(original);
  const closest = fair.toSorted((a, b) => distance(a) - distance(b));
  const nearest = closest.toSorted((a, b) => sizeGap(original, a) - sizeGap(original, b)).slice(0, MOST_PRICED);
  // Among smaller types the cheapest is the smallest, which is the least likely to do the work.
  const names = maySize ? [] : nearest.map(({ name }) => name);
  const rivals = source ? fleetsWith(snapshot, source, original.name, names) : [];
  const costs = new Map(rivals.map((fleet, i) => [names[i], monthlyCost(snapshot, fleet)?.high]));
  const cost = ({ name }: InstanceType): number => costs.get(name) ?? Number.MAX_VALUE;
  const tier = (type: InstanceType): number => drawbacks(original, type);
  return { types: closest.toSorted((a, b) => tier(a) - tier(b) || cost(a) - cost(b)), rivals };
}

/** Where the image is not known, a substitute must run whatever the original ran. */
function assumedImage(original: InstanceType): Image {
  const [onlyMode, otherMode] = original.bootModes;
  const architecture = original.architectures.find((name) => name !== 'i386');
  return { id: '', architecture, bootMode: otherMode ? undefined : onlyMode, virtualization: 'hvm', volumes: [] };
}

/** What the template sets that only some types allow. The catalogue does not say which. */
function typeBoundSettings(source: Source | undefined): string[] {
  const { cpuOptions, enclave } = (source && ifKnown(source.settings)) ?? {};
  return [...(cpuOptions ? ['CPU options'] : []), ...(enclave ? ['Nitro Enclaves'] : [])];
}

/** A sentence to append to a fix that gives these sources a new type. Empty for most. */
export function typeBoundWarning(sources: readonly (Source | undefined)[]): string {
  const settings = distinct(sources.flatMap(typeBoundSettings));
  if (settings.length === 0) return '';
  return ` The launch uses ${listed(settings)}, which were not checked. A type that does not support them cannot launch, so check that first, and change them if needed.`;
}

/** Current types that could stand in for `name`: of a fair size, and fit for the image, the placement and every zone. */
export function substitutes(snapshot: Snapshot, name: string, wish: Wish = {}): Substitutes {
  const original = capabilitiesOf(snapshot, name);
  if (!original) return { types: [], oversized: false, rivals: [], checked: [], notChecked: [] };
  const { source } = wish;
  const settings = source && ifKnown(source.settings);
  const known = { ...wish.image, ...(source && imageOf(snapshot, source)) };
  const image: Image = known.architecture ? { id: '', volumes: [], ...known } : { ...assumedImage(original), ...known };
  const placement = source && placementGroupOf(snapshot, source);
  const strategy = lookUp(snapshot.placementGroups, placement)?.strategy ?? wish.strategy;
  const zones = zonesOf(snapshot);
  const taken = [name, ...(source ? typesOf(source) : [])];
  const spot = settings?.spot || (snapshot.launch.mixed?.onDemandPercentage ?? 100) < 100;
  const isSameKind = sameKindAs(original);

  const fitting = catalogueTypes()
    .filter((type) => type.metal === original.metal && !misfit(type, image))
    .filter((type) => wish.maySize || (type.vcpus >= original.vcpus && type.memoryMiB >= original.memoryMiB))
    .filter((type) => isRecent(type) && isSameKind(type) && !taken.includes(type.name))
    .filter((type) => !strategy || !refusesStrategy(type, strategy))
    .filter((type) => !settings?.ebsOptimized || type.ebsOptimized !== 'unsupported')
    .filter((type) => !settings?.hibernation || type.hibernation)
    .filter((type) => type.usageClasses.includes(spot ? 'spot' : 'on-demand'))
    .filter((type) => wish.where?.(type) ?? true)
    .filter((type) => zones.every((zone) => isOffered(snapshot, type.name, zone) !== false));
  const fair = fitting.filter((type) => isFairSize(original, type));

  const checks: [string, boolean][] = [
    ['architecture', known.architecture !== undefined],
    ['boot mode', known.bootMode !== undefined],
    ['ENA', known.ena !== undefined],
    ['zones', zones.length > 0 && zones.every((zone) => lookUp(snapshot.offerings, zone))],
  ];
  if (placement || strategy) checks.unshift(['placement', strategy !== undefined]);
  const named = (done: boolean): string[] => checks.filter((check) => check[1] === done).map(([what]) => what);
  const drivers = original.accelerators > 0 ? ['drivers'] : [];
  return {
    ...rank(snapshot, original, fair, wish),
    oversized: fair.length < fitting.length,
    checked: named(true),
    notChecked: [...drivers, ...typeBoundSettings(source), ...named(false), 'price', 'quota', 'free capacity'],
  };
}

/** The edit that swaps types in one source: its own type, or the policy's list. */
export function swapTypes(source: Source | undefined, swaps: ReadonlyMap<string, string>): Change[] {
  if (source?.overrideTypes) {
    const to = distinct(source.overrideTypes.map((type) => swaps.get(type) ?? type));
    return [{ setting: 'instanceTypes', of: source.key, from: source.overrideTypes, to }];
  }
  return [...swaps].map(([from, to]) => ({ setting: 'instanceType', of: source?.key, from, to }));
}
