import { type Entry, PLACES, type Place, type Step, type ValueTypes } from './setting-entry.js';
import { SETTINGS } from './settings.js';

type Table = typeof SETTINGS;

export type Setting = keyof Table;

export type SettingValues = { [S in Setting]: ValueTypes[Table[S]['type']] };

export interface ChangeOf<S extends Setting> {
  setting: S;
  /** null: not set, or not known. */
  from: SettingValues[S] | null;
  /** null: remove the setting. */
  to: SettingValues[S] | null;
  /** The launch source, placement group or hook that holds the setting. */
  of?: string;
  /** The block device, for a setting of a volume. */
  device?: string;
  /** The place of a network interface in the template's list, from 0, for a setting of that interface. */
  networkInterface?: number;
}

export type Change = { [S in Setting]: ChangeOf<S> }[Setting];

export function entryOf(setting: Setting): Entry {
  return SETTINGS[setting];
}

/** A setting that both a launch source and the group can hold is the source's when `of` is set. */
export function placeOf({ setting, of }: Change, kind: 'template' | 'configuration' = 'template'): Place {
  const entry = entryOf(setting);
  if (entry.templateVolume || entry.configurationVolume) return `${kind}Volume`;
  const places = Object.keys(PLACES) as Place[];
  const other = places.find((place) => entry[place] && place !== 'template' && place !== 'configuration');
  const onSource = (entry.template || entry.configuration) && of !== undefined;
  return onSource || !other ? kind : other;
}

type StepsOf<S extends Setting> = Table[S] extends { special: readonly (infer T)[] } ? T : never;

/** The settings that the table marks as special in this step. */
export type Special<T extends Step> = { [S in Setting]: T extends StepsOf<S> ? S : never }[Setting];

/** One function for each of them. */
export type SpecialCode<T extends Step, Context, Result> = {
  [S in Special<T>]: (context: Context, change: ChangeOf<S>) => Result;
};

/** The function for this change, if its setting has one. */
export function specialCode<Context, Result>(
  code: Partial<Record<Setting, (context: Context, change: never) => Result>>,
  { setting }: Change,
): ((context: Context, change: Change) => Result) | undefined {
  return code[setting] as ((context: Context, change: Change) => Result) | undefined;
}
