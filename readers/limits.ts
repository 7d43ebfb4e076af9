// References and loops multiply, so a small template or plan can take more work than a large one.
import { clipped } from '../core/text/words.js';
import { UserError } from './input/user-error.js';

/** The longest list that AWS takes in a group or a launch template has 400 items. */
export const MOST_ITEMS = 500;

/** An account holds 500 in a Region, unless its quota is raised. */
const MOST_GROUPS = 5000;

/** How many values were read from one file. A value counts each time that it is used. */
export interface Tally {
  file: string;
  count: number;
  most: number;
}

/** Each item of a list, and each 64 characters of a text, count as one more. */
export function countRead(tally: Tally, value: unknown): void {
  const extra = Array.isArray(value) ? value.length : typeof value === 'string' ? value.length >> 6 : 0;
  tally.count += 1 + extra;
  if (tally.count <= tally.most) return;
  throw new UserError(`${tally.file}: its groups use more than the limit of ${tally.most} values. Split it.`);
}

export function refuseManyGroups(file: string, groups: readonly unknown[]): void {
  if (groups.length > MOST_GROUPS) throw new UserError(`${file}: more than the limit of ${MOST_GROUPS} groups.`);
}

export function listTooLong({ file }: Tally, where: string): UserError {
  return new UserError(`${file}: ${clipped(where, 300)} has more than the limit of ${MOST_ITEMS} items.`);
}
