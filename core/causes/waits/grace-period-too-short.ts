import type { Group } from '../../model/group.js';
import { groupOf, isBeforeDeploy, type Snapshot } from '../../model/snapshot.js';
import { type Instant, SECOND } from '../../model/time.js';
import { clockTime } from '../../text/words.js';
import { checksApplication, hasLoadBalancer } from '../../timing/health-times.js';
import { gracePeriod, SHORTEST_GRACE, USUAL_GRACE } from '../../timing/health-waits.js';
import { launchHooks } from '../../timing/launch-history.js';
import { lateStarters, type Replacement, recentReplacements } from '../../timing/replacements.js';
import type { Cause, Finding, FixDraft } from '../cause.js';
import { isLoop, lastHealthyLaunch, replacedText } from './health-loop.js';
import { isUnresolved } from './unresolved.js';

function raiseFix({ gracePeriod: from, defaultWarmup }: Group, to: number): FixDraft {
  const cost =
    defaultWarmup === undefined ? ' A refresh with no warmup of its own then waits that long for each batch.' : '';
  return {
    summary: `Raise the grace period to ${to} s.${cost}`,
    changes: [{ setting: 'gracePeriod', from: from ?? null, to }],
  };
}

function beforeDeploy(snapshot: Snapshot, group: Group): Finding | undefined {
  const grace = group.gracePeriod ?? (snapshot.origin === 'plan' ? USUAL_GRACE : 0);
  if (grace >= SHORTEST_GRACE || !checksApplication(group)) return undefined;
  if (!hasLoadBalancer(group) && !isUnresolved(snapshot, 'targetGroups', 'loadBalancers')) return undefined;
  if (isUnresolved(snapshot, 'gracePeriod', 'healthCheckType')) return undefined;
  // The grace period starts after launch hooks, so a hook that waits for the application makes a short one right.
  if (snapshot.hooks.state === 'unreadable' || launchHooks(snapshot).length > 0) return undefined;
  return {
    headline: `with a grace period of ${grace} s, instances can be replaced while they start`,
    evidence: [
      `The load balancer's checks take effect ${grace} s after an instance goes in service${group.gracePeriod === undefined ? ', because no grace period is set' : ''}.`,
      'No launch hook holds the instance until its application is up.',
    ],
    facts: { gracePeriod: grace },
    basis: 'suspected',
    severity: 'warning',
    mail: 'advice',
    fixes: [raiseFix(group, USUAL_GRACE)],
  };
}

/** What one look can say, with no memory of when the instances turned healthy. */
function afterLoop(
  snapshot: Snapshot,
  grace: number,
  replaced: readonly Replacement[],
  now: Instant,
): Finding | undefined {
  const launchedAt = lastHealthyLaunch(snapshot);
  const first = replaced.at(-1)?.launch.startedAt ?? now;
  const watched = snapshot.observed.health.some(
    ({ lastUnhealthyAt = now }) => lastUnhealthyAt >= first && lastUnhealthyAt < now,
  );
  const changed = (snapshot.launch.changedAt ?? 0) > first;
  if (!isLoop(replaced) || watched || changed || launchedAt < first || now - launchedAt <= grace * SECOND)
    return undefined;
  return {
    headline: `only some new instances become healthy: a ${grace} s grace period may be too short`,
    evidence: [replacedText(replaced, now), 'Another new instance is healthy now. Nothing shows how long it needed.'],
    facts: { gracePeriod: grace, replaced: replaced.length },
    basis: 'suspected',
    outlook: 'unknown',
    severity: 'info',
    fixes: [],
  };
}

export const gracePeriodTooShort = {
  id: 'grace-period-too-short',
  outlook: 'needs-change',
  traits: ['failsHealthChecks'],
  doc: {
    meaning:
      'The application needs longer to start than the grace period gives it, so health checks replace instances that would have worked.',
    confirm:
      'While instances are being replaced, their target health is read every two minutes. One must be seen to fail its checks and then pass, later than the grace period. Before a deploy, ELB checks with a grace period under 60 s and no launch hook give a warning.',
    fix: 'Raise the grace period above the measured startup time, or hold instances with a launch hook until they are ready.',
  },
  needs: () => ['target-health'],

  inspect(snapshot, now) {
    const group = groupOf(snapshot);
    if (!group) return undefined;
    if (isBeforeDeploy(snapshot)) return beforeDeploy(snapshot, group);
    const grace = group.gracePeriod ?? 0;
    const replaced = recentReplacements(snapshot, now).filter(({ byLoadBalancer }) => byLoadBalancer);
    const [slowest] = lateStarters(snapshot, replaced).sort((a, b) => b.by - a.by);
    if (!slowest || replaced.length < 2) return afterLoop(snapshot, grace, replaced, now);

    const { recommended, wouldHaveSaved } = gracePeriod(snapshot, now);
    const { sample, after, by } = slowest;
    const healthyAt = sample.firstHealthyAt ?? now;
    const wentOn = replaced.some(({ at }) => at > healthyAt);
    return {
      headline: `instances need up to ${by} s to become healthy, but the grace period is ${grace} s`,
      evidence: [
        replacedText(replaced, now),
        `${sample.instanceId} still failed its checks after ${after} s in service, and passed them after ${by} s.`,
        ...(wentOn
          ? []
          : [`If you fixed something just before ${clockTime(healthyAt, now)}, that may be why it passed.`]),
      ],
      facts: { gracePeriod: grace, healthyWithin: by, replaced: replaced.length },
      basis: wouldHaveSaved ? 'confirmed' : 'suspected',
      mail: wouldHaveSaved || wentOn ? 'at-once' : 'advice',
      fixes: [raiseFix(group, recommended ?? USUAL_GRACE)],
    };
  },
} satisfies Cause;
