import { ifKnown } from '../model/fact.js';
import { type Activity, failedLaunches, hasFailed, isShort, isStuck } from '../model/group.js';
import { distinctBy } from '../model/lists.js';
import type { Failure } from '../model/observed.js';
import { refreshAtStake, stoppedAt } from '../model/refresh.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import { DAY, HOUR, type Instant, MINUTE } from '../model/time.js';

/** The failed launches that bear on today's configuration, newest first. */
export interface Failures {
  /** Nothing has shown these to be over. */
  current: Failure[];
  /** The last day's others. They prove that a fault which is still there has done harm. */
  passed: Failure[];
  /** The unbroken run of failures since the last launch that worked. */
  run: Failure[];
  /** Whether launches since the newest failure have got the instances that the group lacked. */
  retrying: boolean;
}

/** AWS backs off between attempts, by no published rule. A longer silence than this ends a run. */
const LONGEST_GAP = 90 * MINUTE;

function unbrokenRun(failures: Failure[], lastSuccess: Instant): Failure[] {
  const end = failures.findIndex(({ startedAt = 0 }, i) => {
    const next = failures[i - 1]?.startedAt ?? startedAt;
    return startedAt < lastSuccess || next - startedAt > LONGEST_GAP;
  });
  return end < 0 ? failures : failures.slice(0, end);
}

function latestStart(launches: Activity[]): Instant {
  return launches.reduce((latest, { startedAt }) => Math.max(latest, startedAt), 0);
}

export function sortFailures(snapshot: Snapshot, now: Instant): Failures {
  const { observed, launch } = snapshot;
  if (snapshot.origin !== 'account') return { current: observed.failures, passed: [], run: [], retrying: false };

  const activities = ifKnown(snapshot.activities) ?? [];
  const group = groupOf(snapshot);
  // A group of the same name may have been deleted and made again.
  const changedAt = Math.max(launch.changedAt ?? 0, group?.createdAt ?? 0);
  const all = distinctBy([...observed.failures, ...failedLaunches(activities)], (failure) => failure.id ?? failure)
    // Events and activities round some times to the second.
    .filter(({ startedAt = now }) => startedAt >= changedAt - (changedAt % 1000))
    .sort((a, b) => (b.startedAt ?? now) - (a.startedAt ?? now));

  const refresh = refreshAtStake(ifKnown(snapshot.refreshes), activities, now);
  // The launches of a rollback say nothing about the configuration that failed.
  const horizon = (refresh && stoppedAt(refresh)) ?? Number.POSITIVE_INFINITY;
  const others = activities.filter((a) => a.kind === 'launch' && !hasFailed(a) && a.startedAt < horizon);
  const lastSuccess = latestStart(others.filter(({ status }) => status === 'Successful'));
  const lastAttempt = latestStart(others);
  const lastActivity = latestStart(activities.filter((a) => !hasFailed(a) && a.startedAt < horizon));
  const ageOf = (failure: Failure): number => now - (failure.endedAt ?? failure.startedAt ?? now);

  const isCurrent = (failure: Failure): boolean => {
    const { startedAt = now, endedAt = startedAt } = failure;
    const age = ageOf(failure);
    if (startedAt < lastSuccess) return (!group || isStuck(group)) && age < 10 * MINUTE;
    if (!group) return age < (snapshot.group.state === 'absent' ? HOUR : DAY);
    // The group was idle for a long time after it, and is busy with something new.
    if (lastActivity - endedAt > LONGEST_GAP) return false;
    if (age < 15 * MINUTE || startedAt >= (refresh?.startedAt ?? Number.POSITIVE_INFINITY)) return true;
    return isShort(group) && endedAt >= (observed.fullAt ?? 0);
  };
  const current = all.filter(isCurrent);
  const retrying = group !== undefined && !isStuck(group) && lastAttempt > (current[0]?.startedAt ?? now);
  const passed = all.filter((failure) => !isCurrent(failure) && ageOf(failure) < DAY);
  return { current, passed, run: unbrokenRun(current, lastSuccess), retrying };
}
