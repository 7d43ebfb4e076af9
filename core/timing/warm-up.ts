// A launch stays open while its instance warms up, so its length is boot, hooks and warm-up.
import { ifKnown } from '../model/fact.js';
import { type Activity, entersWarmPool } from '../model/group.js';
import { isActive, type Refresh, type RefreshPreferences } from '../model/refresh.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import { type Instant, SECOND, secondsBetween } from '../model/time.js';

export interface LaunchTime {
  launch: Activity;
  /** Seconds until the instance was in service: boot and hooks. */
  seconds: number;
  /** False when `seconds` may still hold a warm-up of unknown length. */
  exact: boolean;
}

export function secondsTaken({ startedAt, endedAt = startedAt }: Activity): number {
  return secondsBetween(startedAt, endedAt);
}

export function refreshWarmup(snapshot: Snapshot, preferences: RefreshPreferences | undefined): number {
  const group = groupOf(snapshot);
  return preferences?.warmup ?? group?.defaultWarmup ?? group?.gracePeriod ?? 0;
}

function wasRunning(refresh: Refresh, at: Instant): boolean {
  const { startedAt, endedAt } = refresh;
  if (startedAt === undefined || at < startedAt) return false;
  return endedAt === undefined ? isActive(refresh) : at <= endedAt;
}

/** Undefined when a scaling policy, or a refresh that is not listed, may have had a warm-up of its own. */
function warmupOf(snapshot: Snapshot, launch: Activity): number | undefined {
  if (entersWarmPool(launch)) return 0;
  const refresh = ifKnown(snapshot.refreshes)?.find((one) => wasRunning(one, launch.startedAt));
  if (refresh) return refreshWarmup(snapshot, refresh.preferences);
  const mayHaveItsOwn = /triggered policy|instance refresh/i.test(launch.cause);
  return groupOf(snapshot)?.defaultWarmup ?? (mayHaveItsOwn ? undefined : 0);
}

/**
 * For successful launches, newest first. One that ended sooner than its warm-up did not wait for
 * it: the setting is newer. So nothing is taken off that launch, or off earlier ones like it.
 */
export function launchTimes(snapshot: Snapshot, launches: readonly Activity[]): LaunchTime[] {
  const notWaitedFor = new Set<number>();
  return launches.map((launch) => {
    const taken = secondsTaken(launch);
    const warmup = warmupOf(snapshot, launch);
    if (warmup === undefined) return { launch, seconds: taken, exact: false };
    if (taken <= warmup) notWaitedFor.add(warmup);
    return { launch, seconds: notWaitedFor.has(warmup) ? taken : taken - warmup, exact: true };
  });
}

/** When the launch's instance went in service. Undefined while the launch is open. */
export function inServiceAt(snapshot: Snapshot, launch: Activity): Instant | undefined {
  const warmup = launch.status === 'Successful' ? (warmupOf(snapshot, launch) ?? 0) : 0;
  if (launch.endedAt === undefined || secondsTaken(launch) <= warmup) return launch.endedAt;
  return launch.endedAt - warmup * SECOND;
}
