// A pattern cannot match without one of a few pieces of plain text. Looking for those first spares most patterns:
// compiling them all takes longer than starting Node, and running them all over a large log takes minutes.

/** A shorter keyword would rule out little. */
export const SHORTEST_KEYWORD = 4;

/** One part of a pattern's source, and the repeat that follows it. */
const TOKEN =
  /([\w ]+(?![?*+{])|\\(?:[pP]\{[^}]*\}|k<\w+>|u\{?[\da-fA-F]{4,6}\}?|x[\da-fA-F]{2}|c.|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|<\w+>|:))?|.)((?:[?*+]|\{\d+(?:,\d*)?\})\??)?/gs;

function shortest(words: string[]): number {
  return words.length > 0 ? Math.min(...words.map(({ length }) => length)) : 0;
}

/** Reads up to the end of the present group. Gives one keyword or more for each alternative, or none at all. */
function readGroup(tokens: Iterator<RegExpExecArray>): { keywords: string[]; repeat?: string } {
  const alternatives: string[][] = [];
  let best: string[] = [];
  let run = '';
  const offer = (words: string[]): void => {
    if (shortest(words) >= Math.max(SHORTEST_KEYWORD, shortest(best) + 1)) best = words;
  };
  for (;;) {
    const [, part = ')', repeat] = tokens.next().value ?? [];
    if (!repeat && /^(?:[\w ]+|\\[^\w\u0080-\uffff]|[^\\[()|.^$\u0080-\uffff])$/.test(part)) {
      run += part.replace('\\', '').toLowerCase();
      continue;
    }
    offer([run]);
    run = '';
    if (part.startsWith('(')) {
      const inner = readGroup(tokens);
      if (!/[=!]$/.test(part) && !/^(?:[?*]|\{0)/.test(inner.repeat ?? '')) offer(inner.keywords);
    } else if (part === '|' || part === ')') {
      alternatives.push(best);
      best = [];
      if (part === ')') return { keywords: alternatives.every(shortest) ? alternatives.flat() : [], repeat };
    }
  }
}

/** The CLI's build works out the catalogue's keywords ahead, by each pattern's source. */
declare const BUILT_KEYWORDS: Partial<Record<string, string[]>> | undefined;
const built = typeof BUILT_KEYWORDS === 'undefined' ? {} : BUILT_KEYWORDS;
const known = new WeakMap<RegExp, string[]>();

/** Lower-case texts, one of which is in every match of the pattern. Empty when the pattern has none. */
export function keywordsOf(pattern: RegExp): string[] {
  const keywords = known.get(pattern) ?? built[pattern.source] ?? readGroup(pattern.source.matchAll(TOKEN)).keywords;
  known.set(pattern, keywords);
  return keywords;
}

/** False only when the pattern cannot match the text, which is given in lower case. */
export function mayMatch(pattern: RegExp, lowerCase: string): boolean {
  const keywords = keywordsOf(pattern);
  return keywords.length === 0 || keywords.some((keyword) => lowerCase.includes(keyword));
}
