import type { Input } from './read-text.js';
import { UserError } from './user-error.js';

/** Far above any answer of AWS's or any plan, and far below what would overflow the stack of code that walks it. */
export const MOST_NESTING = 200;

/** An error that gives the line of an offset. It never quotes the file, which may hold secrets. */
export function problemAt({ name, text }: Input, offset: number, problem: string): UserError {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return new UserError(`${name}:${line}: ${problem}`);
}
