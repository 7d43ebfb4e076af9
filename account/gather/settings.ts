import type { Place } from '../../core/model/setting-entry.js';
import { type ReadFields, readFields, type SpecialFields } from '../../core/model/setting-fields.js';

/** What is at the path. A list on the way gives a value for each of its items. */
function valuesAt(value: unknown, path: readonly string[]): unknown[] {
  const [name, ...rest] = path;
  if (name === undefined) return [value];
  return [value].flat().flatMap((block) => valuesAt(Object(block)[name], rest));
}

/** A launch configuration gives an empty string for what is not set. */
function isSet(value: unknown): boolean {
  return value !== undefined && value !== null && value !== '';
}

/** The settings of a place in one of AWS's answers, with the fields that the caller read itself. */
export function readSettings<P extends Place, Own>(
  place: P,
  answer: object,
  own: Own & SpecialFields<P>,
): ReadFields<P> & Own {
  const fields = readFields(place, 'aws', (_setting, paths) =>
    paths.flatMap((path) => valuesAt(answer, path)).find(isSet),
  );
  return { ...fields, ...own };
}
