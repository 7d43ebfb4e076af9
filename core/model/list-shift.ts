/** An index that the plan changes. Items are numbered by the index that they have today. */
export interface Slot {
  index: number;
  action: 'update' | 'replace' | 'destroy' | 'create';
  /** The item that has this index today. Unset when the plan has no name for it that is fit to print. */
  owner?: string;
  /** The index that the owner is given. Unset when it leaves the list, or when that is not known. */
  ownerMovesTo?: number;
  /** The item that is given this index, and the index that it has today unless it is new. */
  heir?: string;
  heirMovesFrom?: number;
}

/** The `for_each` that keeps every item with its own object. */
export interface Rekeying {
  /** How an item gives its key: it is the key, it is a key of a map, or this attribute holds it. */
  keyedBy: 'item' | 'map-key' | { attribute: string };
  /** The key of each item that stays, by its index today. */
  survivors: { index: number; key: string }[];
}

/** Why no `moved` block can be written with certainty. */
export type KeyDoubt = 'values-unknown' | 'duplicates' | 'conflict' | 'sensitive' | 'list-hidden' | 'shared-module';

export interface CountedBlock {
  /** The resource or module, without an index. */
  address: string;
  /** The list, as the block's own module names it. */
  list?: string;
}

/** A list under `count` whose items a plan moves between indexes. */
export interface ListShift extends CountedBlock {
  /** Other resources and modules that count the same list, and shift with it. */
  companions: CountedBlock[];
  /** The lengths of the list today and in the plan. */
  before: number;
  after: number;
  /** In order of index. */
  slots: Slot[];
  keys: Rekeying | KeyDoubt;
}
