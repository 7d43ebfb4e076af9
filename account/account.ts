import { type Item, type Query, READ_KEYS, type ReadKey } from './reads/table.js';

export type { Item, Query };

/**
 * One Region of an AWS account, live or embedded. Each read gives every page at once, gives no item for what does
 * not exist, and throws when it cannot tell.
 */
export type Account = { [K in ReadKey]: (query: Query<K>) => Promise<Item<K>[]> };

/** An account whose every read is answered by one function: for a cache, a deadline, a recording or a scenario. */
export function accountOf(read: <K extends ReadKey>(key: K, query: Query<K>) => Promise<Item<K>[]>): Account {
  return Object.fromEntries(READ_KEYS.map((key) => [key, (query: Query<ReadKey>) => read(key, query)])) as Account;
}
