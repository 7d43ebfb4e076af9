import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { ReadStream } from 'node:tty';
import { printable } from '../core/text/quote.js';
import type { Io } from './io.js';

/** Standard input can hold a plan while a person sits at the terminal. */
function openTerminal({ stderr }: Io): Readable | undefined {
  try {
    return stderr.isTTY ? new ReadStream(openSync('/dev/tty', 'r')) : undefined;
  } catch {
    return undefined;
  }
}

/** One line from the person at the terminal, or nothing when there is no terminal. */
export async function ask(question: string, io: Io): Promise<string | undefined> {
  const input = io.stdin.isTTY ? (io.stdin as Readable) : openTerminal(io);
  if (!input) return undefined;
  io.stderr.write(`${printable(question)} `);
  const lines = createInterface({ input });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (input !== io.stdin) input.destroy();
  return value.trim();
}
