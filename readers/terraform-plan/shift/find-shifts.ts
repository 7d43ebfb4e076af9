import type { CountedBlock, ListShift } from '../../../core/model/list-shift.js';
import { groupBy } from '../../../core/model/lists.js';
import { member } from '../../json.js';
import type { Plan } from '../plan.js';
import { referencesOf } from '../trace.js';
import { type CountSource, countSourceOf } from './count-source.js';
import { actionOf, type Counted, countedBlocks, enclosingLists } from './counted.js';
import { type Detected, detect } from './detect.js';

interface Judged {
  counted: Counted;
  source?: CountSource;
  detected?: Detected;
}

/** Names the block's code, which all instances of its module share. */
function codeOf({ counted }: Judged): string {
  return `${counted.scope.source} ${counted.local}`;
}

function listOf({ counted, source, detected }: Judged): string {
  const list = source?.id ?? `${counted.scope.address} ${detected ? [...detected.moves] : counted.address}`;
  return `${counted.before} ${counted.after} ${list}`;
}

/** A block that reads the list and still does not change has an order of its own, such as a sorted one. */
function follows({ counted, source }: Judged): boolean {
  const expressions = Object.values(member(counted.config, 'expressions') ?? {});
  const readsList = expressions.some((one) => referencesOf(one).includes(source?.name ?? ''));
  return !readsList || [...counted.items.values()].some((item) => item.exists && item.stays && actionOf(item));
}

/** One shift for the blocks that count one list and move alike. The rest of that list's blocks go with the first. */
function fold(blocks: Judged[]): Judged[][] {
  const moving = blocks.filter(({ detected }) => detected?.moves.size);
  const rest = blocks.filter((block) => !block.detected?.moves.size && (block.detected || follows(block)));
  const hasKeys = ({ detected }: Judged): number => Number(typeof detected?.keys === 'object');
  const worth = (a: Judged, b: Judged): number =>
    hasKeys(b) - hasKeys(a) || (b.detected?.moves.size ?? -1) - (a.detected?.moves.size ?? -1);
  const [leader] = moving.sort(worth);
  if (!leader) return rest.some(({ detected }) => detected) ? [rest.sort(worth)] : [];
  // A block whose values repeat shows only some of the moves.
  const alike = ({ detected }: Judged): boolean =>
    [...(detected?.moves ?? [])].every(([to, from]) => leader.detected?.moves.get(to) === from);
  const others = groupBy(
    moving.filter((block) => !alike(block)),
    ({ detected }) => String([...(detected?.moves ?? [])]),
  );
  return [[...moving.filter(alike), ...rest], ...others.values()];
}

/** Each list whose items the plan moves between indexes, once. */
export function findShifts(plan: Plan): ListShift[] {
  const shiftedModules = new Set<string>();
  const judged = countedBlocks(plan).flatMap((counted): Judged[] => {
    // All that is in a shifted module changes with it.
    if (enclosingLists(counted).some((address) => shiftedModules.has(address))) return [];
    const source = countSourceOf(counted, plan);
    const detected = detect(counted, source);
    if (detected?.moves.size) shiftedModules.add(counted.address);
    return [{ counted, source, detected }];
  });
  const uses = groupBy(judged, codeOf);

  return [...groupBy(judged, listOf).values()].flatMap(fold).flatMap((blocks): ListShift[] => {
    const [leader, ...companions] = blocks;
    if (!leader?.detected) return [];
    const { before, after } = leader.counted;
    const { slots, keys } = leader.detected;
    // for_each in a module's code would destroy the objects of every instance that gets no moved blocks.
    const shared = [...groupBy(blocks, codeOf)].some(([code, own]) => own.length !== uses.get(code)?.length);
    const named = ({ counted, source }: Judged): CountedBlock => ({ address: counted.address, list: source?.name });
    const certain = shared && typeof keys === 'object' ? 'shared-module' : keys;
    return [{ ...named(leader), companions: companions.map(named), before, after, slots, keys: certain }];
  });
}
