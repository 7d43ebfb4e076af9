import { groupOf, type Snapshot } from '../model/snapshot.js';
import { TAGS } from '../model/tags.js';
import type { Instant } from '../model/time.js';
import { counted } from '../text/words.js';
import { checksApplication, healthSummary } from './health-times.js';
import { type Recommendation, withChange } from './recommendation.js';
import { lateStarters, recentReplacements } from './replacements.js';
import { ENOUGH_SAMPLES, roundUp } from './statistics.js';

/** What the console and Terraform give a group. The API's own default is 0. */
export const USUAL_GRACE = 300;
export const SHORTEST_GRACE = 60;

/** The times are upper bounds already, so the margin is smaller than for launches. */
function graceFor(slowest: number): number {
  return Math.max(SHORTEST_GRACE, roundUp(1.5 * slowest));
}

function tooFew(samples: number): string {
  return `Too few instances were seen to become healthy: ${samples} of the ${ENOUGH_SAMPLES} needed.`;
}

/** Seconds from in service to a working application: measured if possible, else what the group allows for it. */
export function startUpTime(snapshot: Snapshot): { seconds: number; measured: boolean } {
  const summary = healthSummary(snapshot);
  const measured = summary !== undefined && summary.count >= ENOUGH_SAMPLES;
  const allowed = Math.max(groupOf(snapshot)?.gracePeriod ?? 0, USUAL_GRACE, roundUp(summary?.max ?? 0));
  return { seconds: measured ? graceFor(summary.max) : allowed, measured };
}

export function gracePeriod(snapshot: Snapshot, now: Instant): Recommendation {
  const group = groupOf(snapshot);
  const current = group ? (group.gracePeriod ?? 0) : null;
  const summary = healthSummary(snapshot);
  const samples = summary?.count ?? 0;
  const advise = (recommended: number | null, reason: string, wouldHaveSaved = false): Recommendation =>
    withChange({ setting: 'gracePeriod', current, recommended, samples, reason, wouldHaveSaved });

  if (!group || !checksApplication(group))
    return advise(current, "Only EC2's checks are on, so a slow application is never replaced.");
  const grace = current ?? 0;
  const replaced = recentReplacements(snapshot, now).filter(({ byLoadBalancer }) => byLoadBalancer);
  const late = lateStarters(snapshot, replaced);
  if (late.length > 0) {
    const slowest = Math.max(...late.map(({ by }) => by));
    const reason = `Health checks replaced ${counted(replaced.length, 'new instance')}, and ${late.length} became healthy late, within ${slowest} s.`;
    const proven = late.some(({ after }) => after >= grace);
    return advise(graceFor(slowest), reason, proven);
  }
  if (!summary || samples < ENOUGH_SAMPLES)
    return advise(current, `${tooFew(samples)} The stack measures this on groups with the tag ${TAGS.tune}.`);
  const enough = graceFor(summary.max);
  const reason = `${samples} instances became healthy within ${summary.max} s of going in service.`;
  return advise(grace < summary.max || enough <= 0.75 * grace ? enough : current, reason);
}

export function instanceWarmup(snapshot: Snapshot): Recommendation {
  const group = groupOf(snapshot);
  const summary = healthSummary(snapshot);
  const wait = {
    setting: 'instanceWarmup',
    current: group?.defaultWarmup ?? null,
    samples: summary?.count ?? 0,
  } as const;
  if (summary && summary.count >= ENOUGH_SAMPLES) {
    const reason = `95% of instances were healthy within ${summary.p95} s. A refresh waits this long for each batch.`;
    return withChange({ ...wait, recommended: roundUp(summary.p95), reason });
  }
  const fallback =
    wait.current === null ? ` While unset, a refresh uses the grace period, ${group?.gracePeriod ?? 0} s.` : '';
  return { ...wait, recommended: wait.current, reason: `${tooFew(wait.samples)}${fallback}` };
}
