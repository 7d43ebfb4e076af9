import type { ReadKey } from '../core/model/reads.js';
import { HOUR, type Instant } from '../core/model/time.js';
import { type Account, accountOf, type Item } from './account.js';
import { ReadFailure } from './read-failure.js';

/** These change when AWS releases a type, and nothing that a user does can outdate them. */
const CACHED: ReadKey[] = ['InstanceTypes', 'MatchingInstanceTypes', 'InstanceTypeOfferings'];
const CACHE_LIFE = 6 * HOUR;

/** Shares the reads about instance types between examinations. A failed read is not kept. */
export function withCache(account: Account, clock: () => Instant): Account {
  const cache = new Map<string, { until: Instant; items: Promise<unknown[]> }>();
  return accountOf((key, query) => {
    if (!CACHED.includes(key)) return account[key](query);
    const id = JSON.stringify([key, query]);
    const kept = cache.get(id);
    if (kept && kept.until > clock()) return kept.items as Promise<Item<typeof key>[]>;
    const items = account[key](query);
    cache.set(id, { until: clock() + CACHE_LIFE, items });
    items.catch(() => cache.delete(id));
    return items;
  });
}

/** For one look: the same question is put to AWS once, even if it fails. */
export function askingOnce(account: Account): Account {
  const asked = new Map<string, Promise<unknown[]>>();
  return accountOf((key, query) => {
    const id = JSON.stringify([key, query]);
    const items = asked.get(id) ?? account[key](query);
    asked.set(id, items);
    return items as Promise<Item<typeof key>[]>;
  });
}

/** Gives up on a slow read, so that the note still goes out before the Lambda's time is up. */
export function withDeadline(account: Account, milliseconds: number): Account {
  return accountOf((key, query) => {
    let timer: NodeJS.Timeout;
    const late = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new ReadFailure('timed-out')), milliseconds);
    });
    return Promise.race([account[key](query), late]).finally(() => clearTimeout(timer));
  });
}
