/** Why a fact is unreadable. Code compares the id, and only people read the words. */
const REASONS = {
  'not-read': 'not read',
  unresolved: 'not known before the deploy',
  denied: 'access denied',
  throttled: 'throttled',
  'timed-out': 'timed out',
  skipped: 'skipped to keep mail on time',
  failed: 'the call failed',
  elsewhere: 'it is in another account or Region',
  'not-saved': 'not in the scenario',
  'not-by-zone': 'the scenario does not list them by zone',
} as const;

export type Why = keyof typeof REASONS;

export interface Unreadable {
  state: 'unreadable';
  why: Why;
  /** The error code of a call that failed. */
  code?: string;
}

/** What a read found. Denied never means deleted, so "absent" and "unreadable" stay apart. */
export type Fact<T> = { state: 'known'; value: T } | { state: 'absent' } | Unreadable;

/** Facts by id or name. An id with no entry was never read, which counts as unreadable. */
export type FactsById<T> = Record<string, Fact<T>>;

export const absent: Fact<never> = { state: 'absent' };
export const notRead: Fact<never> = { state: 'unreadable', why: 'not-read' };

export function known<T>(value: T): Fact<T> {
  return { state: 'known', value };
}

export function unreadable(why: Why): Unreadable {
  return { state: 'unreadable', why };
}

/** Whether a later attempt is likely to get it. */
export function isPassing({ why }: Unreadable): boolean {
  return why === 'throttled' || why === 'timed-out' || why === 'skipped';
}

export function reasonText({ why, code }: Unreadable): string {
  return code === undefined ? REASONS[why] : `${REASONS[why]} with ${code}`;
}

export function ifKnown<T>(fact: Fact<T>): T | undefined {
  return fact.state === 'known' ? fact.value : undefined;
}

export function mapFact<T, U>(fact: Fact<T>, change: (value: T) => U): Fact<U> {
  return fact.state === 'known' ? known(change(fact.value)) : fact;
}

/** Use this and never an index: users do name things "constructor". */
export function factOf<T>(facts: FactsById<T>, id: string | undefined): Fact<T> {
  return id !== undefined && Object.hasOwn(facts, id) ? (facts[id] as Fact<T>) : notRead;
}

export function lookUp<T>(facts: FactsById<T>, id: string | undefined): T | undefined {
  return ifKnown(factOf(facts, id));
}

export function isAbsent<T>(facts: FactsById<T>, id: string | undefined): boolean {
  return factOf(facts, id).state === 'absent';
}
