import { distance } from 'fastest-levenshtein';
import { listed } from '../../core/text/words.js';

/** Up to three names that `wanted` may be a misspelling or a part of, nearest first. Tools add suffixes to names. */
export function nearestNames(wanted: string, names: readonly string[]): string[] {
  const typed = wanted.toLowerCase();
  return names
    .map((name) => ({ name, holds: name.toLowerCase().includes(typed), edits: distance(typed, name.toLowerCase()) }))
    .filter(({ holds, edits }) => holds || edits <= Math.max(2, typed.length / 3))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ name }) => name);
}

/** "Did you mean ...?", or nothing when no name is near. */
export function didYouMean(wanted: string, names: readonly string[]): string | undefined {
  const nearest = nearestNames(wanted, names);
  return nearest.length > 0 ? `Did you mean ${listed(nearest, 3, 'or')}?` : undefined;
}
