import type { Cause, Finding } from '../causes/cause.js';
import type { NoteFacts } from '../model/note.js';

/** What tells one fault of a cause from another. It holds ids and values, so a note can be reworded freely. */
export type Identity = Record<string, string>;

export function identityOf({ identifiedBy = [] }: Cause, { variant }: Finding, facts: NoteFacts): Identity {
  const parts = [['variant', variant], ...identifiedBy.map((name) => [name, facts[name]])];
  const known = parts.filter(([, value]) => value !== undefined);
  return Object.fromEntries(known.map(([name, value]) => [name, [value].flat().sort().join()]));
}

/** A message cut short, or a read that failed, leaves a part unknown. Only parts that both have can differ. */
export function isOtherFault(a: Identity, b: Identity): boolean {
  return Object.entries(a).some(([name, value]) => b[name] !== undefined && b[name] !== value);
}
