// What a fix must say when another error stops every launch.
import { hasTrait } from '../causes/catalogue.js';
import { resumedBy } from '../fixes/actions.js';
import { nowOf } from '../fixes/now.js';
import type { FixPlan } from '../fixes/plan.js';
import { applyChanges } from './apply-changes.js';
import { type Found, inspectAll } from './findings.js';
import { isError, type Trial } from './recheck.js';

function stopsEveryLaunch(found: Found): boolean {
  const { cause, finding, by } = found;
  const isSure = by === 'inspection' && finding.basis !== 'suspected' && !finding.partial;
  return isSure && hasTrait(cause.id, 'failsLaunches') && isError(found);
}

/** Resuming can terminate instances that nothing replaces. Any other command just brings no capacity back yet. */
export function besideOtherErrors(plan: FixPlan, { own, before, snapshot, now }: Trial): FixPlan {
  const isOther = (found: Found): boolean => found.cause !== own.cause && stopsEveryLaunch(found);
  if (!before.some(isOther)) return plan;
  if (resumedBy(plan.actions).length > 0) {
    const first = "First fix the group's other error: no instance can launch until then.";
    return { ...plan, summary: `${first} ${plan.summary}`, later: true };
  }
  if (nowOf(plan) === undefined) return plan;
  const after = applyChanges(snapshot, [...plan.earlier, ...plan.changes], now);
  if (!inspectAll(after, now).some(isOther)) return plan;
  return { ...plan, summary: `${plan.summary} Launches still fail until you fix the group's other error too.` };
}
