import { type Column, isName } from '../../../core/causes/deploy/list-moves.js';
import { member } from '../../json.js';
import { entryOf, type Resource } from '../plan.js';
import { markAt } from '../value.js';
import type { Counted } from './counted.js';

export interface PlanColumn extends Column {
  /** Whether Terraform marks one of its values as sensitive. */
  sensitive: boolean;
  /** Whether its values are names or ids, which are fit to print. */
  printable: boolean;
  /** Whether the code sets it. The provider fills in the rest. */
  written: boolean;
  /** The indexes whose value becomes unknown. */
  pending: Set<number>;
}

const DEEPEST_VALUE = 16;
export const LONGEST_NAME = 80;
/** Any other attribute may hold a script or a secret that its provider does not mark. */
const PRINTABLE = /^(?:name|bucket|identifier|cidr_block|availability_zone|\w+_name|(?:subnet|vpc|instance)_id)$/;
const PRINTABLE_TAG = /name|customer|tenant|client|owner|team|service|app|env/i;

type Visit = (path: (string | number)[], value: string, sensitive: boolean) => void;

function visitLeaves(value: unknown, sensitive: unknown, path: (string | number)[], visit: Visit): void {
  if ((typeof value === 'string' && value !== '') || typeof value === 'number') {
    visit(path, String(value), sensitive === true);
  } else if (typeof value === 'object' && value !== null && path.length < DEEPEST_VALUE) {
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      // The provider repeats the tags there.
      if (key !== 'tags_all') visitLeaves(inner, markAt(sensitive, key), [...path, key], visit);
    }
  }
}

function newColumn(resource: Resource, path: (string | number)[]): PlanColumn {
  const [top = '', tag] = path;
  const name = path.findLast((step) => typeof step === 'string') ?? '';
  const isTag = top === 'tags' || top === 'labels';
  return {
    name,
    before: new Map(),
    after: new Map(),
    pending: new Set(),
    sensitive: false,
    printable: isTag ? PRINTABLE_TAG.test(String(tag)) : path.length === 1 && PRINTABLE.test(name),
    written: member(member(resource.config, 'expressions'), top) !== undefined,
  };
}

/** Every attribute of the block across its indexes. Columns are sparse, so this is linear in the plan's size. */
export function columnsOf({ items }: Counted): PlanColumn[] {
  const columns = new Map<string, PlanColumn>();
  for (const { index, parts } of items.values()) {
    for (const [within, resource] of parts) {
      const into =
        (side: 'before' | 'after'): Visit =>
        (path, value, sensitive) => {
          const column = entryOf(columns, `${within} ${path.join(' ')}`, () => newColumn(resource, path));
          column[side].set(index, value);
          column.sensitive ||= sensitive;
          column.printable &&= !sensitive && value.length <= LONGEST_NAME;
          if (side === 'before' && path.reduce(markAt, resource.unknown) === true) column.pending.add(index);
        };
      visitLeaves(resource.before, resource.wasSensitive, [], into('before'));
      visitLeaves(resource.after, resource.sensitive, [], into('after'));
    }
  }
  return [...columns.values()];
}

/** Whether the code gives each index a name of its own that stays, so that the items are not moving. */
export function keepsNames(columns: readonly PlanColumn[], { before, after }: Counted): boolean {
  return columns.some((column) => {
    const kept = [...column.before].filter(([index, value]) => column.after.get(index) === value);
    const shapes = new Set([...column.before.values()].map((value) => value.replace(/\d+/g, '')));
    return isName(column.name) && column.written && kept.length === Math.min(before, after) && shapes.size === before;
  });
}
