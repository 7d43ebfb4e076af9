import type { Fields, ValueOf } from './fields.js';

/**
 * All about one read but its call. The construct and `--from` load this table and must not load
 * the SDK, so the call is in account/live, where the compiler asks for it.
 */
export interface Read<F = Fields, Query = never, Item = ValueOf<F>> {
  /** The examine role is built from these. */
  action: `${string}:${string}`;
  /** What is read, for "not checked". */
  of: string;
  /** Why the role needs the action, for the docs. */
  why: string;
  /** Whether looks share the answer for hours. Only for what no verdict rests on, or no user can change. */
  cached: boolean;
  /** Those of one item. They may add a field where AWS's items do not say whose they are. */
  fields: F;
  /** Answers a query from a scenario's items. Its second parameter is the query's type. */
  select(items: Item[], query: Query): Item[];
  /** A field that a scenario's item must have. */
  required?: keyof Item;
  /** The key of another call whose answer serves as well. */
  alias?: string;
  /** Another read, whose items answer this one in a scenario that lacks the key. */
  standIn?: string;
  /** The answer of a scenario that lacks the key. The default is that it cannot be read. */
  unsaved?: [];
  /** Takes out of a listed field what `--save` must not keep. */
  redact?(item: Item): Item;
}

/** Infers an entry's types: its item from `fields`, and its query from `select`. */
export function read<const F extends Fields, S extends Read<F>['select']>(
  entry: Omit<Read<F>, 'select'> & { select: S },
): Read<F, Parameters<S>[1]> {
  return entry;
}

export type ByGroup = { group: string };
export type ById = { id: string };
export type ByIds = { ids: string[] };

type Select<Field extends string, Query> = <Item extends { [_ in Field]?: string }>(
  items: Item[],
  query: Query,
) => Item[];

/** An item that does not say whose it is belongs to whoever asks. */
export function isOrUnsaid(value: string | undefined, wanted: string | undefined): boolean {
  return value === undefined || wanted === undefined || value === wanted;
}

export function all<Item>(items: Item[], _query: Record<string, never>): Item[] {
  return items;
}

export function byId<Field extends string>(field: Field): Select<Field, ById> {
  return (items, { id }) => items.filter((item) => item[field] === id);
}

export function byIds<Field extends string>(field: Field): Select<Field, ByIds> {
  return (items, { ids }) => items.filter((item) => ids.includes(item[field] ?? ''));
}

export function byOwner<Field extends string>(field: Field): Select<Field, ById> {
  return (items, { id }) => items.filter((item) => isOrUnsaid(item[field], id));
}
