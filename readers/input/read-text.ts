import { createReadStream } from 'node:fs';
import { UserError } from './user-error.js';

/** Node cannot hold a string much over 512 MiB, and parsing takes several times a file's size. */
export const MOST_BYTES = 256 * 1024 * 1024;

/** Where "-" is read from. It is asked for only then, since Node takes time to set up standard input. */
export interface Streams {
  readonly stdin: AsyncIterable<Uint8Array | string>;
}

export interface Input {
  /** The path as given, or "standard input". */
  name: string;
  text: string;
}

const PROBLEMS: Partial<Record<string, string>> = {
  ENOENT: 'no such file. Check the path.',
  EISDIR: 'this is a folder. Name a file in it.',
  EACCES: 'permission denied.',
};

export function tooLarge(name: string): UserError {
  return new UserError(`${name}: larger than the limit of ${MOST_BYTES >> 20} MiB.`);
}

export function notText(name: string): UserError {
  return new UserError(`${name}: not a text file. Unpack it, or save it as UTF-8 or as UTF-16 with a byte order mark.`);
}

/** A byte order mark names the encoding. PowerShell's `>` writes UTF-16 with one. */
export function decode(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** Reads a file, or standard input for "-". */
export async function readText(path: string, io: Streams): Promise<Input> {
  const name = path === '-' ? 'standard input' : path;
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? io.stdin : createReadStream(path, { highWaterMark: 1 << 20 })) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      size += bytes.length;
      if (size > MOST_BYTES) throw tooLarge(name);
      chunks.push(bytes);
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw error instanceof UserError ? error : new UserError(`${name}: ${PROBLEMS[code ?? ''] ?? message}`);
  }
  return { name, text: decode(Buffer.concat(chunks)) };
}
