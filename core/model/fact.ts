/** What a read found. Denied never means deleted, so "absent" and "unreadable" stay apart. */
export type Fact<T> = { state: 'known'; value: T } | { state: 'absent' } | { state: 'unreadable'; reason: string };

/** Facts by id or name. An id with no entry was never read, which counts as unreadable. */
export type FactsById<T> = Record<string, Fact<T>>;

export const absent: Fact<never> = { state: 'absent' };
export const notRead: Fact<never> = { state: 'unreadable', reason: 'not read' };

export const THROTTLED = 'throttled';
export const TIMED_OUT = 'timed out';

/** Whether a later attempt is likely to get what was unreadable for this reason. */
export function isPassing(reason: string): boolean {
  return reason === THROTTLED || reason === TIMED_OUT;
}

export function known<T>(value: T): Fact<T> {
  return { state: 'known', value };
}

export function unreadable(reason: string): Fact<never> {
  return { state: 'unreadable', reason };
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
