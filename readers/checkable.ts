import type { Note } from '../core/model/note.js';
import type { Snapshot } from '../core/model/snapshot.js';
import type { Instant } from '../core/model/time.js';

/** What a reader made of one plan or template. */
export interface Checkable {
  snapshots: Snapshot[];
  notChecked: string[];
  parameterNames?: string[];
  /** Where a template is deployed, as far as that is known. */
  stack?: { name?: string; region?: string };
  /** Adds what only the reader knows: the line at fault, and what it assumed. */
  place?(note: Note, now: Instant): Note;
}
