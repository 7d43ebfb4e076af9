// A pattern cannot match without one of a few pieces of plain text. Looking for those first spares most patterns:
// compiling them all takes longer than starting Node, and running them all over a large log takes minutes.

/** A shorter keyword would rule out little. */
export const SHORTEST_KEYWORD = 4;

/** By each pattern's source. The build works them out, with scripts/keywords.ts. */
declare const BUILT_KEYWORDS: string | undefined;
const KEYWORDS: Partial<Record<string, string[]>> =
  typeof BUILT_KEYWORDS === 'string' ? JSON.parse(BUILT_KEYWORDS) : {};

/** Lower-case texts, one of which is in every match of the pattern. A pattern with none must always be tried. */
export function keywordsOf(pattern: RegExp): string[] {
  return KEYWORDS[pattern.source] ?? [];
}

/** False only when the pattern cannot match the text, which is given in lower case. */
export function mayMatch(pattern: RegExp, lowerCase: string): boolean {
  const keywords = keywordsOf(pattern);
  return keywords.length === 0 || keywords.some((keyword) => lowerCase.includes(keyword));
}
