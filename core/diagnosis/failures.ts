import { ifKnown } from '../model/fact.js';
import {
  type Activity,
  entersWarmPool,
  failedLaunches,
  hasFailed,
  isShort,
  isStuck,
  leavesWarmPool,
} from '../model/group.js';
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

function unbrokenRun(failures: Failure[], lastSuccessFor: (failure: Failure) => Instant): Failure[] {
  const end = failures.findIndex((failure, i) => {
    const { startedAt = 0 } = failure;
    const next = failures[i - 1]?.startedAt ?? startedAt;
    return startedAt < lastSuccessFor(failure) || next - startedAt > LONGEST_GAP;
  });
  return end < 0 ? failures : failures.slice(0, end);
}

function latestStart(launches: Activity[]): Instant {
  return launches.reduce((latest, { startedAt }) => Math.max(latest, startedAt), 0);
}

function latestSuccess(activities: Activity[]): Instant {
  return latestStart(activities.filter(({ kind, status }) => kind === 'launch' && status === 'Successful'));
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
  const others = activities.filter((a) => !hasFailed(a) && a.startedAt < horizon);
  // A warm pool can fill while the group gets nothing, and can give instances while it cannot be filled.
  const ofGroup = others.filter((a) => !entersWarmPool(a));
  const groupSuccess = latestSuccess(ofGroup);
  const poolSuccess = latestSuccess(others.filter((a) => !leavesWarmPool(a)));
  const intoPool = new Set<string | undefined>(activities.filter(entersWarmPool).map(({ id }) => id));
  const lastSuccessFor = ({ id }: Failure): Instant => (intoPool.has(id) ? poolSuccess : groupSuccess);
  const lastAttempt = latestStart(ofGroup.filter(({ kind }) => kind === 'launch'));
  const lastActivity = latestStart(ofGroup);
  const ageOf = (failure: Failure): number => now - (failure.endedAt ?? failure.startedAt ?? now);

  const isCurrent = (failure: Failure): boolean => {
    const { startedAt = now, endedAt = startedAt } = failure;
    const age = ageOf(failure);
    if (startedAt < lastSuccessFor(failure)) return (!group || isStuck(group)) && age < 10 * MINUTE;
    const isSinceFull = endedAt >= (observed.fullAt ?? 0);
    if (snapshot.group.state === 'absent') return age < HOUR;
    if (!group) return age < DAY && (age < 15 * MINUTE || isSinceFull);
    // The group was idle for a long time after it, and is busy with something new.
    if (lastActivity - endedAt > LONGEST_GAP) return false;
    if (age < 15 * MINUTE || startedAt >= (refresh?.startedAt ?? Number.POSITIVE_INFINITY)) return true;
    return isShort(group) && isSinceFull;
  };
  const current = all.filter(isCurrent);
  const retrying = group !== undefined && !isStuck(group) && lastAttempt > (current[0]?.startedAt ?? now);
  const passed = all.filter((failure) => !isCurrent(failure) && ageOf(failure) < DAY);
  return { current, passed, run: unbrokenRun(current, lastSuccessFor), retrying };
}
