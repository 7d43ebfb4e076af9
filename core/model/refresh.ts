import { type Activity, failedLaunches } from './group.js';
import type { SourceRef } from './launch.js';
import type { Fields } from './setting-fields.js';
import { DAY, type Instant } from './time.js';

/** Unset means that it was not written: the default depends on who starts the refresh. */
export interface RefreshPreferences extends Fields<'refresh'> {
  checkpoints: number[];
  alarms: string[];
}

export interface Refresh {
  id: string;
  status: string;
  reason?: string;
  strategy?: string;
  /** A Pending refresh has no start time or percentage. */
  startedAt?: Instant;
  endedAt?: Instant;
  percentage?: number;
  instancesToUpdate?: number;
  warmPool?: { percentage?: number; instancesToUpdate?: number };
  preferences: RefreshPreferences;
  /** The launch template of its desired configuration, if it has one. */
  desired?: SourceRef;
  /** The whole desired configuration, as the API gives it, so that the next refresh can keep it. */
  desiredConfiguration?: object;
  /** The instance types that the desired configuration's overrides name. */
  desiredTypes?: string[];
  rollback?: { reason?: string; startedAt?: Instant; percentage?: number };
}

const ACTIVE = new Set(['Pending', 'InProgress', 'Baking', 'Cancelling', 'RollbackInProgress']);

export function isActive(refresh: Pick<Refresh, 'status'>): boolean {
  return ACTIVE.has(refresh.status);
}

/** How long a refresh that ended badly stays news. */
export const REFRESH_NEWS = DAY;

/** When it stopped launching its own configuration. */
export function stoppedAt(refresh: Refresh): Instant | undefined {
  return refresh.rollback?.startedAt ?? refresh.endedAt;
}

/** The refresh that launches are for: the running one, or one that has just failed while its launches did. */
export function refreshAtStake(
  refreshes: readonly Refresh[] | undefined,
  activities: readonly Activity[],
  now: Instant,
): Refresh | undefined {
  const newest = refreshes?.[0];
  if (!newest) return undefined;
  const stopped = stoppedAt(newest);
  if (isActive(newest) && stopped === undefined) return newest;
  if (stopped === undefined || !/^(Failed|Rollback)/.test(newest.status) || now - stopped > REFRESH_NEWS)
    return undefined;
  const times = failedLaunches(activities).map(({ startedAt = 0 }) => startedAt);
  const failedInside = times.some((time) => time >= (newest.startedAt ?? stopped) && time <= stopped);
  return failedInside && times.every((time) => time <= stopped) ? newest : undefined;
}
