import { type ParseErrorCode, type ParseOptions, printParseErrorCode, visit } from 'jsonc-parser';
import { MOST_NESTING, problemAt, TOO_DEEP } from './problems.js';
import type { Input } from './read-text.js';
import { UserError } from './user-error.js';

/** The text breaks JSON's grammar, though it is whole and within the limits. */
export class JsonSyntaxError extends UserError {}

export const TEXT_FOLLOWS = 'other text follows the JSON. Remove it.';
const CUT_SHORT = 'not valid JSON: what starts here is cut short. Check that the file is whole.';
const NO_BREAK_SPACE = 'Replace each no-break space with a plain space.';

const ADVICE: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'A comma or a closing bracket is missing on this line or before it.',
  InvalidCommentToken: 'Remove the comment.',
};

/** Checks the object or array that starts at `start`. Gives the offset just past it. */
export function scanJson(input: Input, start: number, options: ParseOptions): number {
  const text = input.text.slice(start);
  let end: number | undefined;
  let depth = 0;

  function open(offset: number): void {
    if (++depth > MOST_NESTING) throw problemAt(input, start + offset, TOO_DEEP);
  }

  function close(offset: number): void {
    // The library also closes what is open when the text runs out.
    if (offset === text.length) throw problemAt(input, start, CUT_SHORT);
    if (--depth === 0) end = offset + 1;
  }

  function onError(code: ParseErrorCode, offset: number, length: number): void {
    if (end !== undefined) return;
    const isLastToken = text.slice(offset + length).trim() === '';
    if (isLastToken && !/[\]}]/.test(text.charAt(offset))) throw problemAt(input, start, CUT_SHORT);
    const advice = text[offset] === '\u00a0' ? NO_BREAK_SPACE : ADVICE[printParseErrorCode(code)];
    const problem = `not valid JSON here. ${advice ?? 'Fix this line, or save the file again.'}`;
    throw new JsonSyntaxError(problemAt(input, start + offset, problem).message);
  }

  const brackets = { onObjectBegin: open, onArrayBegin: open, onObjectEnd: close, onArrayEnd: close };
  visit(text, { ...brackets, onError }, options);
  return start + (end ?? text.length);
}

/** Objects and arrays one after another, with any white space between them, as in JSON Lines. */
export function parseJson(input: Input): unknown[] {
  const values: unknown[] = [];
  const next = /\S/g;
  for (let match = next.exec(input.text); match; match = next.exec(input.text)) {
    if (match[0] !== '{' && match[0] !== '[') throw problemAt(input, match.index, TEXT_FOLLOWS);
    next.lastIndex = scanJson(input, match.index, { disallowComments: true });
    values.push(JSON.parse(input.text.slice(match.index, next.lastIndex)));
  }
  return values;
}
