import { ownerOf, placeIn } from '../dialects/edit.js';
import { writeSnippet } from '../dialects/snippet.js';
import { entryOf } from '../model/change.js';
import { traitsOf, writeAction } from './actions.js';
import { strandsInstances } from './effects.js';
import type { FixPlan } from './plan.js';
import { withEarlierChanges } from './together.js';

/** AWS takes these on the group itself, at once. A template needs a new version, and a refresh a new start. */
function editsOnlyTheGroup({ changes, base }: FixPlan): boolean {
  return changes.every(
    (change) =>
      ownerOf(change, base).owner === 'group' && placeIn(base, change) !== 'refresh' && !entryOf(change.setting).tool,
  );
}

function commandsOf(plan: FixPlan): string[] {
  const { changes, actions, base } = plan;
  if (!actions.every((action) => traitsOf(action).restores)) return [];
  if (changes.length === 0) return actions.flatMap((action) => writeAction(action, base));
  // While a refresh has a configuration of its own, launches do not use the group's.
  const isSafe = editsOnlyTheGroup(plan) && base.launch.from === 'group' && !strandsInstances(plan);
  if (!isSafe || actions.length > 0) return [];
  return writeSnippet(withEarlierChanges(plan), { ...base, dialect: 'cli' }).split('\n');
}

/** The fix as one command for a live group, if one command can do it safely. */
export function nowOf(plan: FixPlan): string | undefined {
  const { origin, group } = plan.base;
  if (origin !== 'account' || group.state !== 'known' || plan.codeOnly || plan.later) return undefined;
  const [command, ...more] = commandsOf(plan);
  return command?.startsWith('aws ') && more.length === 0 ? command : undefined;
}
