import { MOST_NESTING, problemAt, TOO_DEEP } from './problems.js';
import type { Input } from './read-text.js';
import { UserError } from './user-error.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** The offset of the quote that ends the string, or the end of the text. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/**
 * JSON.parse has no limits, and its memory grows with the values and not with the bytes. This counts
 * them first, by their commas and brackets, and builds nothing. Text that is not JSON has none.
 */
export function countJsonValues(input: Input): number {
  const { text } = input;
  if (!/^\s*[[{]/.test(text)) return 0;
  let depth = 0;
  let values = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) offset = endOfString(text, offset);
    else if (code === COMMA) values++;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      values++;
      if (++depth > MOST_NESTING) throw problemAt(input, offset, TOO_DEEP);
    }
  }
  return values;
}

export function refuseLargeJson(input: Input, mostValues: number): void {
  if (countJsonValues(input) <= mostValues) return;
  throw new UserError(`${input.name}: more than the limit of ${mostValues} values.`);
}
