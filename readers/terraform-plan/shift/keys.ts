import type { Rekeying } from '../../../core/model/list-shift.js';
import { isObject, member } from '../../json.js';
import { LONGEST_NAME, type PlanColumn } from './columns.js';

/** The planned list's keys in order of index, as one attribute bears them out. */
export interface Keying {
  keys: string[];
  keyedBy: Rekeying['keyedBy'];
  column: PlanColumn;
  /** The text around the key in that attribute, such as ["db-", ""]. */
  frame: string[];
}

const KEY_NAMES = ['key', 'name', 'id'];
const SECRET = /passw|passphrase|secret|token|credential|(?:private|api|access)_?key|user_?data|(?:^|_)script/i;
const NAMING = /name|customer|tenant|client|host|domain|slug|email|bucket|cidr|zone|^(?:key|id|user)$|_id$/i;
/** How user data starts, or a text of several lines such as a certificate. */
const SCRIPT = /^(?:#!|#cloud-config|<powershell>)|\n.{0,999}\n/;

function keysIn(items: unknown[]): string[] | undefined {
  const plain = items.every((item) => typeof item === 'string' && item !== '' && !SCRIPT.test(item));
  return plain && new Set(items).size === items.length ? (items as string[]) : undefined;
}

/** The ways to key the list. The code may sort it first, and a map's keys are always sorted. */
function candidatesOf(list: unknown): Pick<Keying, 'keys' | 'keyedBy'>[] {
  if (isObject(list)) return [{ keys: Object.keys(list).sort(), keyedBy: 'map-key' }];
  if (!Array.isArray(list)) return [];
  const keys = keysIn(list);
  if (keys) return [keys, keys.toSorted()].map((order) => ({ keys: order, keyedBy: 'item' }));
  const attributes = Object.keys(isObject(list[0]) ? list[0] : {}).filter((name) => /^[a-z_][\w-]*$/i.test(name));
  const likelyFirst = new Set([
    ...KEY_NAMES.filter((name) => attributes.includes(name)),
    ...attributes.filter((name) => NAMING.test(name)),
    ...attributes,
  ]);
  return [...likelyFirst].flatMap((attribute) => {
    const own = SECRET.test(attribute) ? undefined : keysIn(list.map((item) => member(item, attribute)));
    return own ? [{ keys: own, keyedBy: { attribute } }] : [];
  });
}

/** The key can be in the value once, among text that happens to hold it too, or several times. */
function framesOf(value: string, key: string): string[][] {
  const around = (at: number): string[] => [value.slice(0, at), value.slice(at + key.length)];
  return value.includes(key) ? [around(value.indexOf(key)), around(value.lastIndexOf(key)), value.split(key)] : [];
}

/** Keys are printed, so they must be names. Any other attribute of an item may be a script or a secret. */
function isFitToPrint({ keyedBy, column, frame }: Keying): boolean {
  if (typeof keyedBy === 'object' && !NAMING.test(keyedBy.attribute) && !column.printable) return false;
  return !SECRET.test(column.name) || column.printable || frame.join('') !== '';
}

/** Keys are certain only if the value at every index is that index's key, in one and the same frame. */
export function keyingOf(list: unknown, length: number, columns: readonly PlanColumn[]): Keying | undefined {
  const whole = columns.filter(({ after, sensitive }) => after.size === length && !sensitive);
  for (const { keys, keyedBy } of candidatesOf(list).filter((candidate) => candidate.keys.length === length)) {
    for (const column of whole) {
      const frame = framesOf(column.after.get(0) ?? '', keys[0] ?? '').find((parts) =>
        keys.every((key, index) => parts.join(key) === column.after.get(index)),
      );
      const keying = frame && { keys, keyedBy, column, frame };
      if (keying && isFitToPrint(keying)) return keying;
    }
  }
  return undefined;
}

/** Whether the list's own keys stay at their indexes, so that whatever moves is only a setting. */
export function keepsKeys(list: unknown, length: number, columns: readonly PlanColumn[]): boolean {
  const still = columns.filter(({ before, after, written }) => {
    return written && before.has(0) && [...after].every(([index, value]) => (before.get(index) ?? value) === value);
  });
  const keyedBy = keyingOf(list, length, still)?.keyedBy;
  // One key alone can be found in a value by chance.
  return length > 1 && keyedBy !== undefined && (typeof keyedBy === 'string' || KEY_NAMES.includes(keyedBy.attribute));
}

/** The key of an item that has left the list, and so is found only in the attribute. */
export function formerKey({ column, frame }: Keying, index: number): string | undefined {
  const value = column.before.get(index) ?? '';
  if (SECRET.test(column.name) || value.length > LONGEST_NAME) return undefined;
  const length = (value.length - frame.join('').length) / (frame.length - 1);
  const start = frame[0]?.length ?? 0;
  const key = value.slice(start, start + length);
  return key !== '' && frame.join(key) === value ? key : undefined;
}
