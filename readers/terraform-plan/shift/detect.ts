import { isDistinct, isName, isSetting, isWeak, movesIn } from '../../../core/causes/deploy/list-moves.js';
import type { KeyDoubt, Rekeying, Slot } from '../../../core/model/list-shift.js';
import { columnsOf, keepsNames, type PlanColumn } from './columns.js';
import type { CountSource } from './count-source.js';
import { actionOf, type Counted } from './counted.js';
import { formerKey, type Keying, keepsKeys, keyingOf } from './keys.js';

/** The shift that one block shows by itself. */
export interface Detected {
  /** From the new index to the old. Empty when the shift is only suspected. */
  moves: Map<number, number>;
  slots: Slot[];
  keys: Rekeying | KeyDoubt;
}

interface Moving {
  column: PlanColumn;
  moves: Map<number, number>;
}

/** The best witness first: the most moves, then a name, then the shortest values. */
function byWorth(a: Moving, b: Moving): number {
  const length = ({ column }: Moving): number => column.before.values().next().value?.length ?? 0;
  const named = ({ column }: Moving): number => Number(isName(column.name));
  return b.moves.size - a.moves.size || named(b) - named(a) || length(a) - length(b);
}

function agrees(one: Moving, other: Moving): boolean {
  return [...other.moves].every(([to, from]) => one.moves.get(to) === from);
}

function slotsOf(
  counted: Counted,
  moves: Map<number, number>,
  witness?: PlanColumn,
  label?: PlanColumn,
  keying?: Keying,
): Slot[] {
  const movesTo = new Map([...moves].map(([to, from]) => [from, to]));
  const formerName = (index: number): string | undefined =>
    (keying && formerKey(keying, index)) ?? label?.before.get(index);
  return [...counted.items.values()].flatMap((item): Slot[] => {
    const { index } = item;
    const [action, ownerMovesTo, heirMovesFrom] = [actionOf(item), movesTo.get(index), moves.get(index)];
    // An index can change for another reason, such as a new image, and still keep its item.
    const keepsItem = item.exists && item.stays && witness?.before.get(index) === witness?.after.get(index);
    if (!action || (keepsItem && moves.size > 0 && ownerMovesTo === undefined && heirMovesFrom === undefined))
      return [];
    const owner = (ownerMovesTo === undefined ? undefined : keying?.keys[ownerMovesTo]) ?? formerName(index);
    return [
      { index, action, owner, ownerMovesTo, heir: keying?.keys[index] ?? label?.after.get(index), heirMovesFrom },
    ];
  });
}

function keysOf(
  counted: Counted,
  source: CountSource | undefined,
  moving: Moving[],
  keying?: Keying,
): Detected['keys'] {
  const witness = moving.find(({ column }) => column === keying?.column) ?? (moving[0] as Moving);
  const { before, after, sensitive } = witness.column;
  if (!isDistinct(before) || !isDistinct(after)) return 'duplicates';
  if (source?.sensitive || (sensitive && !keying)) return 'sensitive';
  const witnesses = moving.filter(
    ({ column }) => isDistinct(column.before) && (!isWeak(column) || isName(column.name)),
  );
  if (before.size !== counted.before || !witnesses.every((other) => agrees(witness, other))) return 'conflict';
  if (!keying) return 'list-hidden';
  const survivors = keying.keys.flatMap((key, to) => {
    const index = before.get(to) === after.get(to) ? to : witness.moves.get(to);
    return index === undefined ? [] : [{ index, key }];
  });
  return { keyedBy: keying.keyedBy, survivors: survivors.sort((a, b) => a.index - b.index) };
}

/** With no values to follow, the sign is that each index from some point on gets a new value from the code. */
function suspect(counted: Counted, columns: PlanColumn[], source: CountSource | undefined): Detected | undefined {
  const kept = Math.min(counted.before, counted.after);
  const list = source?.value;
  const last = Array.isArray(list) && counted.before > kept ? list.at(-1) : undefined;
  const shifted = columns.some(({ written, pending, before }) => {
    if (!written || pending.size === 0 || [...pending].some((index) => index < kept - pending.size)) return false;
    if (pending.size < kept) return true;
    // When all change, the last item of the list must be seen at the last index, which is destroyed.
    const holds = (index: number): boolean => typeof last === 'string' && Boolean(before.get(index)?.includes(last));
    return holds(counted.before - 1) && !holds(kept - 1);
  });
  const forced = [...counted.items.values()].some(({ parts }) =>
    [...parts.values()].some(({ reason }) => /tainted|by_request/.test(reason ?? '')),
  );
  if (!shifted || forced || counted.before === counted.after || keepsNames(columns, counted)) return undefined;
  return { moves: new Map(), slots: slotsOf(counted, new Map()), keys: 'values-unknown' };
}

/** Whether the values may have changed places with no change to who holds each index. */
function isChance(
  counted: Counted,
  columns: PlanColumn[],
  moving: Moving[],
  countsList: boolean,
  keying?: Keying,
): boolean {
  if (keying && typeof keying.keyedBy === 'string' && !isSetting(keying.column.name)) return false;
  const strong = moving.some(({ column }) => !isWeak(column));
  const named = moving.some(({ column }) => isName(column.name));
  const plausible = counted.before === counted.after ? named && keying !== undefined : named || countsList;
  if (!strong && !plausible) return true;
  // A value that depends on the length, such as the next member of a ring, also moves when the last item goes.
  return (!strong || moving[0]?.moves.size === 1) && keepsNames(columns, counted);
}

export function detect(counted: Counted, source: CountSource | undefined): Detected | undefined {
  const touched = [...counted.items.values()].some((item) => item.exists && item.stays && actionOf(item));
  if (counted.items.size < 2 || !touched) return undefined;
  const columns = columnsOf(counted);
  const moving = columns
    .map((column) => ({ column, moves: movesIn(column) }))
    .filter(({ moves }) => moves.size > 0)
    .sort(byWorth);
  const countsList = source !== undefined && typeof source.value !== 'number';
  const [best] = moving;
  if (!best) return countsList ? suspect(counted, columns, source) : undefined;

  const candidates = moving.map(({ column }) => column).sort((a, b) => Number(b.printable) - Number(a.printable));
  const keying = source?.sensitive ? undefined : keyingOf(source?.value, counted.after, candidates);
  if (keepsKeys(source?.value, counted.after, columns) || isChance(counted, columns, moving, countsList, keying))
    return undefined;
  const { moves, column: witness } = moving.find(({ column }) => column === keying?.column) ?? best;
  const label = source?.sensitive ? undefined : moving.find((one) => one.column.printable && agrees(one, best))?.column;
  return {
    moves,
    slots: slotsOf(counted, moves, witness, label, keying),
    keys: keysOf(counted, source, moving, keying),
  };
}
