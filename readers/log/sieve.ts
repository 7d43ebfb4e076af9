import { SHORTEST_KEYWORD } from '../../core/diagnosis/keywords.js';

/** The hash covers the last characters read, as many as the shortest keyword has. */
const MASK = (1 << (5 * SHORTEST_KEYWORD)) - 1;

/** Shifts a character in. Five bits of each make the hash the same in either case. */
function rolled(hash: number, text: string, at: number): number {
  return ((hash << 5) | (text.charCodeAt(at) & 31)) & MASK;
}

/** Gives a function that picks, in one pass over a text, the items with no keyword or with one that it holds. */
export function sieveOf<T>(items: readonly T[], keywordsOf: (item: T) => string[]): (text: string) => Set<T> {
  const always: T[] = [];
  const starts = new Uint8Array(MASK + 1);
  const byStart = new Map<number, { keyword: string; item: T }[]>();
  for (const item of items) {
    const keywords = keywordsOf(item);
    if (keywords.length === 0) always.push(item);
    for (const keyword of keywords) {
      let hash = 0;
      for (let at = 0; at < SHORTEST_KEYWORD; at++) hash = rolled(hash, keyword, at);
      starts[hash] = 1;
      byStart.set(hash, [...(byStart.get(hash) ?? []), { keyword, item }]);
    }
  }
  return (text) => {
    const lower = text.toLowerCase();
    const picked = new Set(always);
    for (let at = 0, hash = 0; at < lower.length; at++) {
      hash = rolled(hash, lower, at);
      if (starts[hash] === 0) continue;
      const from = at + 1 - SHORTEST_KEYWORD;
      for (const { keyword, item } of byStart.get(hash) ?? []) {
        // Many keywords start alike, and their last character tells most of them apart at little cost.
        const last = keyword.length - 1;
        if (lower.charCodeAt(from + last) === keyword.charCodeAt(last) && lower.startsWith(keyword, from))
          picked.add(item);
      }
    }
    return picked;
  };
}
