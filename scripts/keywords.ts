// Works out the keywords of core/diagnosis/keywords.ts. Doing so at each start would double the time of `explain`.
import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp';
import { SHORTEST_KEYWORD } from '../core/diagnosis/keywords.js';
import { SEARCHES } from '../readers/log/hits.js';

function shortest(words: readonly string[]): number {
  return words.length > 0 ? Math.min(...words.map(({ length }) => length)) : 0;
}

/** What a group must hold, unless it is optional. Classes and lookarounds promise nothing. */
function inElement(element: AST.Element): string[] {
  if (element.type === 'Quantifier') return element.min > 0 ? inElement(element.element) : [];
  return element.type === 'Group' || element.type === 'CapturingGroup' ? inEach(element.alternatives) : [];
}

/** Of all that a sequence must hold, the choice whose shortest text is longest. */
function inSequence({ elements }: AST.Alternative): string[] {
  const letters = elements.map((one) =>
    one.type === 'Character' && one.value < 128 ? String.fromCharCode(one.value) : '\0',
  );
  const runs = letters.join('').toLowerCase().split('\0');
  const choices = [...runs.map((run) => [run]), ...elements.map(inElement)];
  const [best = []] = choices.sort((a, b) => shortest(b) - shortest(a));
  return shortest(best) >= SHORTEST_KEYWORD ? best : [];
}

function inEach(alternatives: readonly AST.Alternative[]): string[] {
  const keywords = alternatives.map(inSequence);
  return keywords.every(({ length }) => length > 0) ? keywords.flat() : [];
}

export function findKeywords(pattern: RegExp): string[] {
  return inEach(parseRegExpLiteral(pattern).pattern.alternatives);
}

/** The `define` option that hands the keywords to a bundle or a test. */
export function keywordDefinition(): Record<string, string> {
  const bySource = Object.fromEntries(SEARCHES.map(({ pattern }) => [pattern.source, findKeywords(pattern)]));
  return { BUILT_KEYWORDS: JSON.stringify(JSON.stringify(bySource)) };
}
