import type { Change } from '../../model/change.js';
import { type Source, typesOf } from '../../model/launch.js';
import { capabilitiesOf } from '../../model/launch-facts.js';
import { distinct, distinctBy, groupBy } from '../../model/lists.js';
import type { InstanceType } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { listed, sizeOf } from '../../text/words.js';
import type { FixDraft } from '../cause.js';
import { substitutes, swapTypes, typeBoundWarning, type Wish } from './substitutes.js';

/** A type at fault, and the source that launches it. Pasted text has no source. */
export interface TypeUse {
  type: string;
  source?: Source;
}

/** Each type that the group names, with its source. */
export function typeUses(snapshot: Snapshot): Required<TypeUse>[] {
  return snapshot.launch.sources.flatMap((source) => typesOf(source).map((type) => ({ type, source })));
}

/** Where the group uses a type that a message names. With no facts, the type alone. */
export function usesOf(snapshot: Snapshot, type: string | undefined): TypeUse[] {
  if (type === undefined) return [];
  if (snapshot.launch.sources.some((source) => source.matchingTypes)) return [];
  const uses = typeUses(snapshot).filter((use) => use.type === type);
  return uses.length > 0 ? uses : [{ type }];
}

/** A running instance outranks EC2's offerings, which do not cover Outposts. */
export function runsType(snapshot: Snapshot, type: string, zone?: string): boolean {
  const instances = groupOf(snapshot)?.instances ?? [];
  return instances.some((one) => one.type === type && (zone === undefined || one.zone === zone));
}

/** Whether some of the group's types are not at fault, and so still launch. */
export function affectsOnlySomeTypes(snapshot: Snapshot, faulty: readonly TypeUse[]): boolean {
  return faulty.length > 0 && typeUses(snapshot).length > faulty.length;
}

function describeSwap(from: InstanceType, to: InstanceType): string {
  const same = from.vcpus === to.vcpus && from.memoryMiB === to.memoryMiB;
  return same
    ? `${to.name} instead of ${from.name} (both have ${sizeOf(to)})`
    : `${to.name} (${sizeOf(to)}; ${from.name} has ${sizeOf(from)})`;
}

export function noFairTypeRemark(types: readonly string[]): FixDraft[] {
  const summary = `No type is a fair substitute for ${listed(distinct(types))}. Those that fit are many times the size.`;
  return types.length > 0 ? [{ summary, remark: true }] : [];
}

function creditsWarning(types: readonly string[]): string {
  const are = types.length > 1 ? 'are' : 'is';
  return ` ${listed(types)} ${are} burstable: steady load uses up the CPU credits, and then an instance slows down or costs more.`;
}

/** The fix that replaces each faulty type with its best substitute. None unless every one has a substitute. */
export function replaceTypesFix(snapshot: Snapshot, faulty: readonly TypeUse[], wish: Wish = {}): FixDraft[] {
  const searches = faulty.map((use) => ({
    ...use,
    ...substitutes(snapshot, use.type, { ...wish, source: use.source }),
  }));
  const swaps = searches.flatMap(({ type, source, types, checked, notChecked }) => {
    const [from, to] = [capabilitiesOf(snapshot, type), types[0]];
    return from && to ? [{ source, from, to, checked, notChecked }] : [];
  });
  if (swaps.length === 0 || swaps.length < faulty.length) {
    const unfair = searches.filter(({ types, oversized }) => oversized && types.length === 0);
    return noFairTypeRemark(unfair.map(({ type }) => type));
  }
  const larger = swaps.some(({ from, to }) => to.vcpus > from.vcpus || to.memoryMiB > from.memoryMiB);
  const steadier = swaps.some(({ from, to }) => from.burstable && !to.burstable);
  const dearer = `It is ${larger ? 'larger' : 'not burstable'}, so expect it to cost more.`;
  const bursting = distinct(swaps.filter(({ from, to }) => to.burstable && !from.burstable).map(({ to }) => to.name));
  const words = distinctBy(swaps, ({ from, to }) => `${from.name} ${to.name}`).map((s) => describeSwap(s.from, s.to));
  const typeBound = typeBoundWarning(swaps.map(({ source }) => source));
  const notChecked = distinct(swaps.flatMap((swap) => swap.notChecked));
  return [
    {
      summary: `Use ${listed(words)}.${bursting.length > 0 ? creditsWarning(bursting) : ''}${typeBound}`,
      unpriced: larger || steadier ? dearer : undefined,
      rivals: searches.flatMap(({ rivals }) => rivals),
      changes: [...groupBy(swaps, (swap) => swap.source)].flatMap(([source, own]) =>
        swapTypes(source, new Map(own.map(({ from, to }) => [from.name, to.name]))),
      ),
      checked: distinct(swaps.flatMap((swap) => swap.checked)).filter((what) => !notChecked.includes(what)),
      notChecked,
    },
  ];
}

/** The fix that takes the faulty types out of a mixed instances policy. None unless each source keeps a type. */
export function dropTypesFix(faulty: readonly TypeUse[]): FixDraft[] {
  const changes: Change[] = [];
  for (const [source, uses] of groupBy(faulty, (use) => use.source)) {
    const kept = source?.overrideTypes?.filter((type) => !uses.some((use) => use.type === type));
    if (!source || !kept?.length) return [];
    changes.push({ setting: 'instanceTypes', of: source.key, from: typesOf(source), to: kept });
  }
  const names = listed(distinct(faulty.map((use) => use.type)));
  return changes.length > 0 ? [{ summary: `Remove ${names} from the group's types. The others stay.`, changes }] : [];
}
