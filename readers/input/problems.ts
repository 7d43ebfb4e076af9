import type { Input } from './read-text.js';
import { UserError } from './user-error.js';

/** Far above any template, plan or answer of AWS's, and far below what would overflow the stack. */
export const MOST_NESTING = 200;
export const TOO_DEEP = `nested deeper than the limit of ${MOST_NESTING} levels.`;
export const FENCE = 'this line is a Markdown fence. Remove it, and the one at the end.';

const BLOCK = 4096;

/** Turns offsets into lines. It keeps a count for each block of text, so each is counted once. */
export function lineFinder(text: string): (offset: number) => number {
  const firstLines = [1];
  const countFrom = (block: number, offset: number): number =>
    (firstLines[block] ?? 1) + text.slice(block * BLOCK, offset).split('\n').length - 1;
  return (offset) => {
    const block = Math.floor(offset / BLOCK);
    for (let next = firstLines.length; next <= block; next++) {
      firstLines.push(countFrom(next - 1, next * BLOCK));
    }
    return countFrom(block, offset);
  };
}

/** An error that gives the line of an offset. It never quotes the file, which may hold secrets. */
export function problemAt({ name, text }: Input, offset: number, problem: string): UserError {
  return new UserError(`${name}:${lineFinder(text)(offset)}: ${problem}`);
}

/** The error for JSON data that has a Markdown fence or a comment above it, which hides what it is. */
export function leadingTextProblem(input: Input): UserError | undefined {
  const start = input.text.search(/\S/);
  const head = input.text.slice(start, start + 3);
  if (head === '```') return problemAt(input, start, FENCE);
  if (/^\/[/*]/.test(head)) return problemAt(input, start, 'not valid JSON here. Remove the comment.');
  return undefined;
}
