// Settings as fields of the snapshot, and the part of reading them that all readers share.
import { entryOf, type Setting, type SettingValues, type Special } from './change.js';
import type { Naming } from './dialect.js';
import { levelsOf, type Place } from './setting-entry.js';
import { SETTINGS } from './settings.js';

type Table = typeof SETTINGS;
type SettingAt<P extends Place> = { [S in Setting]: P extends keyof Table[S] ? S : never }[Setting];
type FieldOf<S extends Setting> = Table[S] extends { field: infer F extends string } ? F : S;
type OrUnset<Value> = Value extends unknown[] ? Value : Value | undefined;

/** The ordinary settings of a place, as they are read. A list that is not set is empty. */
export type ReadFields<P extends Place> = {
  -readonly [S in Exclude<SettingAt<P>, Special<'read'>> as FieldOf<S>]: OrUnset<SettingValues[S]>;
};

/** The same, for the snapshot's types to extend. They declare the special ones themselves. */
export type Fields<P extends Place> = Partial<ReadFields<P>>;

/** The fields of a place that each reader must read with code of its own. */
export type SpecialFields<P extends Place> = {
  [S in SettingAt<P> & Special<'read'> as FieldOf<S>]: unknown;
};

export function settingsAt(place: Place): Setting[] {
  return (Object.keys(SETTINGS) as Setting[]).filter((setting) => entryOf(setting)[place]);
}

export function fieldOf(setting: Setting): string {
  return entryOf(setting).field ?? setting;
}

export function unsetValue(setting: Setting): [] | undefined {
  const { type } = entryOf(setting);
  return type === 'texts' || type === 'numbers' ? [] : undefined;
}

/** Reads each ordinary setting of a place. `read` gets the paths that can hold it: one or two. */
export function readFields<P extends Place>(
  place: P,
  naming: Naming,
  read: (setting: Setting, paths: string[][]) => unknown,
): ReadFields<P> {
  const fields: Record<string, unknown> = {};
  for (const setting of settingsAt(place)) {
    const { special, [place as Place]: names } = entryOf(setting);
    if (special?.includes('read')) continue;
    const paths = [names, names?.or].map((one) => one && levelsOf(one, naming)).filter((path) => path !== undefined);
    fields[fieldOf(setting)] = (paths.length > 0 ? read(setting, paths) : undefined) ?? unsetValue(setting);
  }
  return fields as ReadFields<P>;
}
