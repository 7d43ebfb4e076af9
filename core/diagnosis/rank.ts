import { findCause, hasTrait } from '../causes/catalogue.js';
import type { CauseId } from '../model/cause-ids.js';
import { SEVERITY_RANK } from '../model/note.js';
import { type Diagnosed, isFault } from './diagnosed.js';

/** Whether `root` explains `cause` when one group has both. */
export function isSymptomOf(cause: CauseId, root: CauseId): boolean {
  const names: readonly string[] = [root, ...(findCause(root)?.traits ?? [])];
  return cause !== root && (findCause(cause)?.symptomOf ?? []).some((name) => names.includes(name));
}

/** A named reason, then a message that is not understood, then a note that says only that time ran out. */
function vagueness(cause: CauseId): number {
  if (hasTrait(cause, 'givesNoReason')) return 2;
  return cause === 'unknown' ? 1 : 0;
}

/** The lower number leads. Each rule decides only where those before it tie. */
const RULES: ((item: Diagnosed) => number | boolean)[] = [
  ({ note }) => note.severity === 'info',
  (item) => !isFault(item) && item.note.severity !== 'error',
  ({ symptom }) => symptom,
  ({ note }) => -SEVERITY_RANK[note.severity],
  ({ note }) => vagueness(note.cause),
  ({ note }) => !note.awsSaid,
];

/** Root causes first, then their symptoms, then advice and info. Notes that tie keep their order. */
export function ranked<T extends Diagnosed>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => {
    const differences = RULES.map((rule) => Number(rule(a)) - Number(rule(b)));
    return differences.find((difference) => difference !== 0) ?? 0;
  });
}
