import { MOST_NESTING, problemAt } from './problems.js';
import type { Input } from './read-text.js';

const CUT_SHORT = 'the JSON that starts here is cut short. Save the whole output again.';
const SCALAR = /true|false|null|-?\d[\d.eE+-]{0,400}/y;

/** Just past the string that opens at `open`, or the end of the text if it never closes. */
function endOfString(text: string, open: number): number {
  for (let quote = text.indexOf('"', open + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** Just past the object or array that opens at `start`, found by counting brackets. */
function endOfDocument(input: Input, start: number): number {
  const { text } = input;
  for (let at = start, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === '{' || character === '[') {
      if (++depth > MOST_NESTING) throw problemAt(input, at, `nested deeper than the limit of ${MOST_NESTING} levels.`);
    } else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

/** The first place where a value must start and none does. Node's message for this has a quotation and no position. */
function missingValueIn(text: string): number {
  for (let at = 0, previous = ''; at < text.length; at++) {
    const character = text[at] ?? '';
    if (character <= ' ') continue;
    SCALAR.lastIndex = at;
    if (character === '"') at = endOfString(text, at) - 1;
    else if (SCALAR.test(text)) at = SCALAR.lastIndex - 1;
    else if (!'{}[],:'.includes(character) || ('}],:'.includes(character) && ',:'.includes(previous || '-'))) return at;
    previous = character;
  }
  return 0;
}

function parseDocument(input: Input, start: number, end: number): unknown {
  const document = input.text.slice(start, end);
  try {
    return JSON.parse(document);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = / at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(message)?.[1];
    const ranOut = message === 'Unexpected end of JSON input' || Number(position) >= document.trimEnd().length;
    if (ranOut) throw problemAt(input, start, CUT_SHORT);
    const at = position === undefined ? missingValueIn(document) : Number(position);
    throw problemAt(input, start + at, 'not valid JSON here. Mend this line, or save the output again.');
  }
}

/** Objects and arrays one after another, with any white space between them. That includes JSON Lines. */
export function parseJson(input: Input): unknown[] {
  const values: unknown[] = [];
  const next = /\S/g;
  for (let match = next.exec(input.text); match; match = next.exec(input.text)) {
    if (match[0] !== '{' && match[0] !== '[') {
      throw problemAt(input, match.index, 'other text follows the JSON. Remove it.');
    }
    next.lastIndex = endOfDocument(input, match.index);
    values.push(parseDocument(input, match.index, next.lastIndex));
  }
  return values;
}
