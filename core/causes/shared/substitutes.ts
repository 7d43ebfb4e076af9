import type { Change } from '../../model/change.js';
import { ifKnown, lookUp } from '../../model/fact.js';
import { catalogueTypes } from '../../model/instance-catalogue.js';
import { type Source, typesOf } from '../../model/launch.js';
import { capabilitiesOf, imageOf, isOffered, placementGroupOf, zonesOf } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Image, InstanceType } from '../../model/resources.js';
import type { Snapshot } from '../../model/snapshot.js';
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
  /** Closest first. Empty when the original is not in the catalogue, or nothing fits. */
  types: InstanceType[];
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

/** Whether the candidate can do the original's kind of work, without hardware that it would only pay for. */
function sameKindAs(original: InstanceType): (candidate: InstanceType) => boolean {
  const own = nameParts(original.name).series;
  const leastDisk = isRecent(original) ? original.localDiskGB : 0;
  return ({ name, accelerators, localDiskGB }) => {
    const { series } = nameParts(name);
    if (original.accelerators > 0) return series === own && accelerators >= original.accelerators;
    return accelerators === 0 && localDiskGB >= leastDisk && (series === own || GENERAL_SERIES.includes(series));
  };
}

/** Size weighs most: 1 is one doubling of vCPUs or memory. The rest breaks ties toward the familiar. */
function distanceFrom(original: InstanceType): (candidate: InstanceType) => number {
  const from = nameParts(original.name);
  const familiar = `aig${from.options}`;
  return (candidate) => {
    const to = nameParts(candidate.name);
    return (
      Math.abs(Math.log2(candidate.vcpus / original.vcpus)) +
      Math.abs(Math.log2(candidate.memoryMiB / original.memoryMiB)) +
      (candidate.current ? 0 : 2.5) +
      (candidate.burstable && !original.burstable ? 1.5 : 0) +
      (to.options.split('').every((letter) => familiar.includes(letter)) ? 0 : 0.4) +
      (to.series === from.series ? 0 : 0.2) +
      (to.generation < from.generation ? 0.03 : 0.01) * Math.abs(to.generation - from.generation) +
      (to.options.includes('a') === from.options.includes('a') ? 0 : 0.005)
    );
  };
}

/** Where the image is not known, a substitute must run whatever the original ran. */
function assumedImage(original: InstanceType): Image {
  const [onlyMode, otherMode] = original.bootModes;
  const architecture = original.architectures.find((name) => name !== 'i386');
  return { id: '', architecture, bootMode: otherMode ? undefined : onlyMode, virtualization: 'hvm', volumes: [] };
}

/** Current types that could stand in for `name`: no smaller, and fit for the image, the placement and every zone. */
export function substitutes(snapshot: Snapshot, name: string, wish: Wish = {}): Substitutes {
  const original = capabilitiesOf(snapshot, name);
  if (!original) return { types: [], checked: [], notChecked: [] };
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
  const distance = distanceFrom(original);

  const types = catalogueTypes()
    .filter((type) => type.metal === original.metal && !misfit(type, image))
    .filter((type) => wish.maySize || (type.vcpus >= original.vcpus && type.memoryMiB >= original.memoryMiB))
    .filter((type) => isRecent(type) && isSameKind(type) && !taken.includes(type.name))
    .filter((type) => !strategy || !refusesStrategy(type, strategy))
    .filter((type) => !settings?.ebsOptimized || type.ebsOptimized !== 'unsupported')
    .filter((type) => !settings?.hibernation || type.hibernation)
    .filter((type) => type.usageClasses.includes(spot ? 'spot' : 'on-demand'))
    .filter((type) => wish.where?.(type) ?? true)
    .filter((type) => zones.every((zone) => isOffered(snapshot, type.name, zone) !== false))
    .map((type) => ({ type, distance: distance(type) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ type }) => type);

  const checks: [string, boolean][] = [
    ['architecture', known.architecture !== undefined],
    ['boot mode', known.bootMode !== undefined],
    ['ENA', known.ena !== undefined],
    ['zones', zones.length > 0 && zones.every((zone) => lookUp(snapshot.offerings, zone))],
  ];
  if (placement || strategy) checks.unshift(['placement', strategy !== undefined]);
  const named = (done: boolean): string[] => checks.filter((check) => check[1] === done).map(([what]) => what);
  return { types, checked: named(true), notChecked: [...named(false), 'price', 'quota', 'free capacity'] };
}

/** The edit that swaps types in one source: its own type, or the policy's list. */
export function swapTypes(source: Source | undefined, swaps: ReadonlyMap<string, string>): Change[] {
  if (source?.overrideTypes) {
    const to = distinct(source.overrideTypes.map((type) => swaps.get(type) ?? type));
    return [{ setting: 'instanceTypes', of: source.key, from: source.overrideTypes, to }];
  }
  return [...swaps].map(([from, to]) => ({ setting: 'instanceType', of: source?.key, from, to }));
}
