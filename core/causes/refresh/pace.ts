import { ifKnown } from '../../model/fact.js';
import { type Activity, hasFailed } from '../../model/group.js';
import type { Refresh, RefreshPreferences } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { type Instant, MINUTE, SECOND } from '../../model/time.js';
import { lastEvent, type Tracked } from './history.js';

export const DEFAULT_CHECKPOINT_DELAY = 3600;

export function delayOf(preferences: RefreshPreferences): number {
  return preferences.checkpointDelay ?? DEFAULT_CHECKPOINT_DELAY;
}

export function warmupOf(snapshot: Snapshot, preferences: RefreshPreferences): number {
  const group = groupOf(snapshot);
  return preferences.warmup ?? group?.defaultWarmup ?? group?.gracePeriod ?? 0;
}

/** The activities since the refresh began, without those that failed. */
export function activitiesDuring(snapshot: Snapshot, { startedAt }: Refresh): Activity[] {
  if (startedAt === undefined) return [];
  // Activities round their times to the second, and the first can precede the refresh's own start.
  return (ifKnown(snapshot.activities) ?? []).filter(
    (one) => one.startedAt >= startedAt - 5 * SECOND && !hasFailed(one),
  );
}

/**
 * The refresh is known to have stood still since this time. AWS keeps no time of the last progress, so each of
 * three signs gives a bound: a percentage still at 0, one that earlier looks saw too, and the last activity.
 */
export function noProgressSince(snapshot: Snapshot, refresh: Tracked, now: Instant): Instant {
  const { progress } = snapshot.observed;
  const work = activitiesDuring(snapshot, refresh).map(({ startedAt, endedAt }) => endedAt ?? startedAt);
  const unstarted = !refresh.percentage && !refresh.warmPool?.percentage && !refresh.rollback;
  // The percentage may not follow the warm pool, which is replaced last.
  const inWarmPool = refresh.percentage === 100 && Boolean(refresh.warmPool?.instancesToUpdate);
  const unmoved = progress?.refreshId === refresh.id && progress.percentage === (refresh.percentage ?? 0);
  const bounds = [
    unstarted ? refresh.startedAt : undefined,
    unmoved && !inWarmPool ? progress.since : undefined,
    work.length > 0 ? Math.max(...work) : undefined,
  ];
  const milestones = [refresh.startedAt, refresh.rollback?.startedAt, ...refresh.events.map(({ at }) => at)];
  return Math.max(Math.min(...bounds.map((bound) => bound ?? now)), ...milestones.map((at) => at ?? 0));
}

/** How far it has got, counting instances that are still warming up, and how far one batch takes it. In percent. */
export function positionOf(snapshot: Snapshot, refresh: Refresh): { done: number; batch: number } {
  const group = groupOf(snapshot);
  const size = (group?.weighted ? group.instances.length : group?.desired) || 1;
  const { minHealthy = 90, maxHealthy = 100 } = refresh.preferences;
  const replaced = (100 * (size - (refresh.instancesToUpdate ?? size))) / size;
  return { done: Math.max(refresh.percentage ?? 0, replaced), batch: Math.max(100 / size, maxHealthy - minHealthy) };
}

/** The checkpoint that it may be standing at. Checkpoints are minimums, so a batch can overshoot one. */
export function nearCheckpoint(snapshot: Snapshot, refresh: Refresh): number | undefined {
  const { done, batch } = positionOf(snapshot, refresh);
  if (refresh.status !== 'InProgress' || done <= 0) return undefined;
  // After a pause, the percentage stays behind until the next batch has warmed up.
  const { percentage = done } = refresh;
  const near = refresh.preferences.checkpoints.filter((one) => one > percentage - batch && one < done + batch);
  return near.findLast((checkpoint) => checkpoint <= Math.ceil(done)) ?? near[0];
}

export interface Pause {
  checkpoint?: number;
  delay: number;
  until: Instant;
  /** Whether an event announced it. If not, it is inferred, and `until` is an estimate. */
  announced: boolean;
}

/** The last pause that an event announced, which may be over. */
export function announcedPause(refresh: Tracked): Pause | undefined {
  const event = lastEvent(refresh, 'checkpoint');
  if (!event) return undefined;
  const delay = event.delay ?? delayOf(refresh.preferences);
  return { checkpoint: event.percentage, delay, until: event.at + delay * SECOND, announced: true };
}

/** The API has no status for a pause. With no event, an idle refresh that stands at a checkpoint is taken to be in one. */
function inferredPause(snapshot: Snapshot, refresh: Tracked, now: Instant): Pause | undefined {
  const checkpoint = nearCheckpoint(snapshot, refresh);
  if (checkpoint === undefined || checkpoint === 100) return undefined;
  if (checkpoint > Math.ceil(positionOf(snapshot, refresh).done)) return undefined;
  if (checkpoint <= (announcedPause(refresh)?.checkpoint ?? 0)) return undefined;
  const since = noProgressSince(snapshot, refresh, now);
  const busy =
    groupOf(snapshot)?.instances.some(({ state }) => /^(Pending|Terminating)/.test(state)) ||
    ifKnown(snapshot.activities)?.some((one) => hasFailed(one) && one.startedAt >= since);
  const idle = !busy && now - since > warmupOf(snapshot, refresh.preferences) * SECOND + 2 * MINUTE;
  if (refresh.reason === undefined ? !idle : !/checkpoint/i.test(refresh.reason)) return undefined;
  const delay = delayOf(refresh.preferences);
  return { checkpoint, delay, until: since + delay * SECOND, announced: false };
}

/** The checkpoint pause that the refresh is in now. */
export function pauseOf(snapshot: Snapshot, refresh: Tracked, now: Instant): Pause | undefined {
  if (refresh.status !== 'InProgress') return undefined;
  return [announcedPause(refresh), inferredPause(snapshot, refresh, now)].find((pause) => pause && now < pause.until);
}

export const BAKE_LEFT = /\bThere (?:are|is) (?<secondsLeft>\d{1,6}) seconds? left/i;

/** When baking ends, if an event or AWS's reason tells. */
export function bakeEnd(refresh: Tracked, now: Instant): Instant | undefined {
  const began = lastEvent(refresh, 'baking')?.at;
  const { bakeTime } = refresh.preferences;
  if (began !== undefined && bakeTime !== undefined) return began + bakeTime * SECOND;
  const left = BAKE_LEFT.exec(refresh.reason ?? '')?.groups?.secondsLeft;
  return left === undefined ? undefined : now + Number(left) * SECOND;
}
