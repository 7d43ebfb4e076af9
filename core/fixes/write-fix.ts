import { writeSnippet } from '../dialects/snippet.js';
import type { Action } from '../model/action.js';
import { toolOf } from '../model/dialect.js';
import { distinct } from '../model/lists.js';
import type { Fix } from '../model/note.js';
import { printable } from '../text/quote.js';
import { traitsOf, writeAction } from './actions.js';
import { sideEffectsOf } from './effects.js';
import { nowOf } from './now.js';
import type { FixPlan } from './plan.js';
import { takingEffect } from './take-effect.js';
import { undoesPolicyOf, withEarlierChanges } from './together.js';

function snippetOf(plan: FixPlan): string {
  const { actions, base } = plan;
  const written = (some: Action[]): string[] => some.flatMap((action) => writeAction(action, base)).map(printable);
  const first = actions.filter((action) => traitsOf(action).first);
  const last = actions.filter((action) => !first.includes(action));
  const changes = toolOf(base.dialect) ? plan.changes : withEarlierChanges(plan);
  const edits = changes.length > 0 && !plan.managerEffects ? [writeSnippet(changes, base)] : [];
  return [...written(first), ...edits, ...written(last)].join('\n');
}

const UNDOES = 'The command sets the whole mixed instances policy, so it undoes an earlier fix of that policy.';

/**
 * The fix as the public JSON has it. `urgent`: the group has lost capacity, for a reason that is not in doubt.
 * `above`: the note's earlier fixes.
 */
export function writeFix(plan: FixPlan, urgent: boolean, above: readonly FixPlan[] = []): Fix {
  const whole = plan.managerEffects ? plan : takingEffect(plan);
  const { changes, cost, checked = [], notChecked = [] } = whole;
  const sideEffects = sideEffectsOf(whole);
  const now = urgent && !plan.managerEffects ? nowOf(plan) : undefined;
  const hasCommand = now !== undefined || !toolOf(plan.base.dialect);
  const undoes = hasCommand && above.some((other) => undoesPolicyOf(plan, other)) ? UNDOES : undefined;
  return {
    summary: distinct([whole.summary, ...sideEffects.map(({ sentence }) => sentence), undoes, whole.caveat]).join(' '),
    snippet: snippetOf(whole),
    checked,
    notChecked,
    changes,
    effects: distinct(sideEffects.map(({ effect }) => effect)),
    ...(now && { now }),
    ...(cost && { cost }),
  };
}
