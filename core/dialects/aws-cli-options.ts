import type { CommandOptions } from '../model/action.js';
import type { Snapshot } from '../model/snapshot.js';

export function groupOption({ subject }: Snapshot): CommandOptions {
  return { 'auto-scaling-group-name': subject.group ?? 'GROUP' };
}

export function nested(levels: readonly string[], value: unknown): object {
  return levels.reduceRight((inner, level) => ({ [level]: inner }), value) as object;
}
