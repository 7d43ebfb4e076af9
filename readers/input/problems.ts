import type { Input } from './read-text.js';
import { UserError } from './user-error.js';

/** Far above any template, plan or answer of AWS's, and far below what would overflow the stack. */
export const MOST_NESTING = 200;
export const TOO_DEEP = `nested deeper than the limit of ${MOST_NESTING} levels.`;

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
