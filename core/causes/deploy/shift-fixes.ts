import type { KeyDoubt, ListShift, Rekeying } from '../../model/list-shift.js';
import type { FixDraft } from '../cause.js';

const DOUBTS: Record<KeyDoubt, string> = {
  'values-unknown': 'The new values are known only after apply, so the plan does not show which item is which.',
  duplicates: 'Two items have the same value, so the plan does not show which is which.',
  conflict: 'The attributes do not agree on which item goes where.',
  sensitive: 'The list is sensitive, and for_each cannot use a sensitive value as a key.',
  'list-hidden':
    'The plan shows no name for each item: the list is a local value, is computed, or does not hold names.',
  'shared-module': 'The same module code is also used with another list, which needs moved blocks of its own.',
};

function rekeyFix(shift: ListShift, keys: Rekeying): FixDraft {
  const { before, after } = shift;
  const blocks = [{ address: shift.address, list: shift.list }, ...shift.companions];
  const [gone, fresh] = [before - keys.survivors.length, after - keys.survivors.length];
  const renamed = gone > 0 && fresh > 0 ? ' If a new item is an old one renamed, add a moved block for it too.' : '';
  return {
    summary: `Do not apply this plan. Change count to for_each and add these moved blocks, in one change. Then plan again: each item that stays must only be moved.${renamed}`,
    actions: [{ kind: 'rekey', blocks, keys }],
    checked: ["each key against the item's values in the plan"],
    notChecked: ['other uses of count.index', 'references by index from elsewhere'],
  };
}

function byHandFix({ address }: ListShift, doubt: KeyDoubt): FixDraft {
  return {
    summary: `Do not apply this plan. Put the old list back, change count to for_each, and write one moved block for each index. Apply that, and only then change the list. No blocks are given here, because a wrong block assigns a resource to the wrong item. ${DOUBTS[doubt]}`,
    actions: [{ kind: 'rekey-by-hand', address }],
  };
}

export function shiftFixes(shift: ListShift): FixDraft[] {
  const { keys, slots } = shift;
  const onlyAdds = shift.after > shift.before && slots.every((slot) => !slot.owner || slot.ownerMovesTo !== undefined);
  const append = {
    summary:
      'Or keep count, and add new items only at the end of the list. This does not work for a sorted list or a set.',
  };
  return [typeof keys === 'string' ? byHandFix(shift, keys) : rekeyFix(shift, keys), ...(onlyAdds ? [append] : [])];
}
