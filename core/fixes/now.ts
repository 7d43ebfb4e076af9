import { ownerOf, placeIn } from '../dialects/edit.js';
import { writeSnippet } from '../dialects/snippet.js';
import { type Change, entryOf } from '../model/change.js';
import { groupOf } from '../model/snapshot.js';
import { traitsOf, writeAction } from './actions.js';
import { sideEffectsOf } from './effects.js';
import type { FixPlan } from './plan.js';
import { withEarlierChanges } from './together.js';

/** AWS takes these on the group itself, at once. A template needs a new version, and a refresh a new start. */
function editsOnlyTheGroup({ changes, base }: FixPlan): boolean {
  return changes.every(
    (change) =>
      ownerOf(change, base).owner === 'group' && placeIn(base, change) !== 'refresh' && !entryOf(change.setting).tool,
  );
}

/** A smaller size or a weaker check hides a shortfall, and brings nothing back. */
function hidesShortfall({ setting, from, to }: Change): boolean {
  const isSize = ['desiredCapacity', 'minSize', 'maxSize'].includes(setting);
  return setting === 'healthCheckType' || (isSize && Number(to) < Number(from));
}

/** A new subnet counts: its routes were not checked, and zone balancing moves instances into it. */
function risksInstances(plan: FixPlan): boolean {
  const { changes, base } = plan;
  const addsSubnet = changes.some((one) => one.setting === 'subnets' && one.to?.some((id) => !one.from?.includes(id)));
  if (addsSubnet && groupOf(base)?.instances.length) return true;
  const byCommand = sideEffectsOf({ ...plan, base: { ...base, dialect: 'cli' } });
  return byCommand.some(({ effect, mild }) => effect === 'replaces-instances' && !mild);
}

function commandsOf(plan: FixPlan): string[] {
  const { changes, actions, base } = plan;
  if (!actions.every((action) => traitsOf(action).restores) || risksInstances(plan)) return [];
  if (changes.length === 0) return actions.flatMap((action) => writeAction(action, base));
  // While a refresh has a configuration of its own, launches do not use the group's.
  const isSafe = editsOnlyTheGroup(plan) && base.launch.from === 'group';
  if (!isSafe || actions.length > 0 || changes.some(hidesShortfall)) return [];
  return writeSnippet(withEarlierChanges(plan), { ...base, dialect: 'cli' }).split('\n');
}

/** The fix as one command for a live group, if one command can do it safely. */
export function nowOf(plan: FixPlan): string | undefined {
  const { origin, group } = plan.base;
  if (origin !== 'account' || group.state !== 'known' || plan.codeOnly || plan.later) return undefined;
  const [command, ...more] = commandsOf(plan);
  return command?.startsWith('aws ') && more.length === 0 ? command : undefined;
}
