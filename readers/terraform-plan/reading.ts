import type { Setting } from '../../core/model/change.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { Links } from './links.js';
import { isPending } from './trace.js';
import { at, each, isUnknown, placeOf, type Value } from './value.js';

/** One group's snapshot while it is being filled in. */
export interface Reading {
  links: Links;
  snapshot: Snapshot;
  unresolved: Set<Setting>;
}

export function skip(reading: Reading, what: string, ...settings: Setting[]): void {
  reading.snapshot.notChecked.push(what);
  for (const setting of settings) reading.unresolved.add(setting);
}

export function skipValue(reading: Reading, value: Value, ...settings: Setting[]): void {
  skip(reading, `${placeOf(value)} (${isUnknown(value) ? 'known only after apply' : 'sensitive'})`, ...settings);
}

/** Whether the code sets the value, and it cannot be read or shown. */
export function isWithheld(value: Value): boolean {
  return isPending(value) || (value.sensitive === true && value.raw !== undefined && value.raw !== null);
}

/** Reads a setting. One that is withheld is recorded, so that no cause takes it for "not set". */
export function read<T>(reading: Reading, value: Value, parse: (value: Value) => T, ...settings: Setting[]): T {
  const withheld = [value, ...each(value)].find(isWithheld);
  if (withheld) skipValue(reading, withheld, ...settings);
  return parse(value);
}

/** The provider never fills these blocks in, so an unknown one is a `dynamic` block over an unknown list. */
export function skipUnknownBlocks(reading: Reading, values: Value, names: readonly string[]): void {
  for (const block of names.map((name) => at(values, name)).filter(isUnknown)) skipValue(reading, block);
}
