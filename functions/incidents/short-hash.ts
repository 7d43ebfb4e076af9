import { createHash } from 'node:crypto';

function hashOf(value: unknown): Buffer {
  return createHash('sha256').update(JSON.stringify(value)).digest();
}

/** The id of a notice or an incident. Events carry it, so one incident must keep it across an upgrade. */
export function idOf(value: unknown): string {
  return hashOf(value).toString('hex').slice(0, 16);
}

/** Stands for a value in the table, to tell at a later look whether it has changed. */
export function digestOf(value: unknown): string {
  return hashOf(value).toString('base64url').slice(0, 12);
}
