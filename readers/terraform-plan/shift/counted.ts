import type { Slot } from '../../../core/model/list-shift.js';
import { stepsOf } from '../address.js';
import { type Block, entryOf, type Plan, type Resource, type Scope } from '../plan.js';

/** One index of a counted block. For a module, it is every resource in that instance. */
export interface Item {
  index: number;
  /** By the rest of the address, which is the same at each index. */
  parts: Map<string, Resource>;
  exists: boolean;
  stays: boolean;
}

/** A resource or module call under `count`. */
export interface Counted {
  address: string;
  /** Its address within its own module, such as `aws_instance.app` or `module.app`. */
  local: string;
  scope: Scope;
  config: unknown;
  items: Map<number, Item>;
  before: number;
  after: number;
}

function add(all: Map<string, Counted>, block: Block & { address: string }, resource: Resource): void {
  const { key: index, scope, config } = block;
  if (typeof index !== 'number' || !scope) return;
  const address = block.address.slice(0, block.address.lastIndexOf('['));
  const local = address.slice(scope.address ? scope.address.length + 1 : 0);
  const counted = entryOf(all, address, () => ({
    address,
    local,
    scope,
    config,
    items: new Map(),
    before: 0,
    after: 0,
  }));
  const item = entryOf(counted.items, index, () => ({ index, parts: new Map(), exists: false, stays: false }));
  item.parts.set(resource.address.slice(block.address.length), resource);
  item.exists ||= resource.before !== undefined;
  item.stays ||= resource.after !== undefined;
}

export function countedBlocks(plan: Plan): Counted[] {
  const all = new Map<string, Counted>();
  for (const resource of plan.resources.filter(({ managed }) => managed)) {
    const enclosing: (Scope | Resource)[] = [resource];
    for (let scope: Scope | undefined = resource.scope; scope; scope = scope.scope) enclosing.unshift(scope);
    for (const block of enclosing) add(all, block, resource);
  }
  for (const counted of all.values()) {
    counted.items = new Map([...counted.items].sort(([a], [b]) => a - b));
    counted.before = [...counted.items.values()].filter(({ exists }) => exists).length;
    counted.after = [...counted.items.values()].filter(({ stays }) => stays).length;
  }
  return [...all.values()];
}

/** What the plan does to an index, or nothing if it leaves it alone. */
export function actionOf({ exists, stays, parts }: Item): Slot['action'] | undefined {
  if (!exists || !stays) return exists ? 'destroy' : 'create';
  const actions = [...parts.values()].flatMap((part) => part.actions);
  // In a module, one part that is handed over matters more than others that are rebuilt.
  if (actions.includes('update')) return 'update';
  return actions.includes('delete') || actions.includes('create') ? 'replace' : undefined;
}

/** The addresses of the counted modules that hold the block, outermost first. */
export function enclosingLists({ scope }: Counted): string[] {
  return stepsOf(scope.address)
    .filter(({ key }) => typeof key === 'number')
    .map(({ nameEnd }) => scope.address.slice(0, nameEnd));
}
