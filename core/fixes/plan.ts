import type { FixDraft } from '../causes/cause.js';
import type { Action } from '../model/action.js';
import type { Change } from '../model/change.js';
import type { Cost, Effect } from '../model/note.js';
import type { Snapshot } from '../model/snapshot.js';

/** A fix that has passed the recheck, and is still plain data. */
export interface FixPlan extends FixDraft {
  changes: Change[];
  actions: Action[];
  /** The snapshot, in the fix's dialect. */
  base: Snapshot;
  /** The changes of the notes above, which this fix must not undo. */
  earlier: Change[];
  cost?: Cost;
  /** A reason not to follow it. It comes last, after the manager's words. */
  caveat?: string;
  /** Set when the group's manager makes the changes: what its way does. The actions are then the whole snippet. */
  managerEffects?: Effect[];
}

export function planOf(draft: FixDraft, snapshot: Snapshot, earlier: Change[] = []): FixPlan {
  const base = draft.dialect ? { ...snapshot, dialect: draft.dialect } : snapshot;
  return { ...draft, changes: draft.changes ?? [], actions: draft.actions ?? [], base, earlier };
}
