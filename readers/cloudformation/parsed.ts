// What the YAML reader and the JSON reader of templates share.
import { lineFinder } from '../input/problems.js';
import type { Input } from '../input/read-text.js';
import { UserError } from '../input/user-error.js';

/** CloudFormation itself takes 1 MB. */
export const MOST_CHARACTERS = 8 * 1024 * 1024;
/** With every alias written out. */
export const MOST_VALUES = 2_000_000;
export const TOO_MANY_VALUES = `more than the limit of ${MOST_VALUES} values, aliases included.`;

export type Path = readonly (string | number)[];

/** A template as plain data, with short tags written the long way. */
export interface Parsed {
  value: unknown;
  /** The line of this place or, when it is not written, of the nearest place above it. */
  lineOf(path: Path): number | undefined;
}

export type Members = Map<string | number, Place>;

/** A value, where it is written, and where its members are. */
export interface Place {
  value: unknown;
  offset: number;
  members?: Members;
  /** The offset of an earlier key of the same name, which has another value. */
  replaces?: number;
}

/** The text to parse. A lone carriage return becomes a line break that YAML knows. */
export function templateText({ name, text }: Input): Input {
  if (text.length > MOST_CHARACTERS) {
    throw new UserError(`${name}: larger than the limit of ${MOST_CHARACTERS >> 20} MiB for a template.`);
  }
  return { name, text: text.replace(/\r(?!\n)/g, '\n') };
}

export function toParsed(input: Input, root: Place): Parsed {
  const lineAt = lineFinder(input.text);
  return {
    value: root.value,
    lineOf(path) {
      let place = root;
      for (const key of path) {
        const next = place.members?.get(key);
        if (!next) break;
        place = next;
      }
      return lineAt(place.offset);
    },
  };
}
