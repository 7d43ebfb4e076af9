import { isActive, REFRESH_NEWS, type Refresh, stoppedAt } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { TAGS, tagValue } from '../../model/tags.js';
import { HOUR, type Instant } from '../../model/time.js';
import { historyOf, type Tracked } from './history.js';

/** One deploy: a refresh, and the second refresh through which a CloudFormation stack undoes it. */
export interface Episode {
  refresh: Tracked;
  undo?: Tracked;
}

export type Ending = 'failed' | 'cancelled' | 'rolling-back' | 'rolled-back' | 'rollback-failed';

/** A deploy that failed, was cancelled or was rolled back. */
export interface StoppedDeploy extends Episode {
  ending: Ending;
  byPerson: boolean;
  /** When it stops being news. */
  expiresAt: Instant;
  /** The newest refresh since, if there is one. It has not succeeded. */
  later?: Tracked;
}

export function stackOf(snapshot: Snapshot): string | undefined {
  return tagValue(groupOf(snapshot)?.tags, TAGS.stack);
}

function configurationOf({ desired, desiredTypes }: Refresh): string {
  return JSON.stringify([desired?.id ?? desired?.name, desired?.version, desiredTypes ?? []]);
}

/** Whether `next` leaves the configuration of `refresh` for one that the group had before it. */
function goesBack(next: Tracked, refresh: Tracked, lastGood: Refresh | undefined): boolean {
  if (next.eventsOnly || !refresh.desired) return false;
  // It rolls out the group's own configuration, which a refresh changes only when it succeeds.
  if (!next.desired) return true;
  if (configurationOf(next) === configurationOf(refresh)) return false;
  if (lastGood && configurationOf(next) === configurationOf(lastGood)) return true;
  const sameTemplate = (next.desired.id ?? next.desired.name) === (refresh.desired.id ?? refresh.desired.name);
  return sameTemplate && Number(next.desired.version) < Number(refresh.desired.version);
}

/**
 * AWS does not mark a stack's rollback, and pipelines retry on a stack's group too. So the second refresh
 * must go back. A stack rolls back at once, but may have other resources to restore first.
 */
function undoes(next: Tracked, refresh: Tracked, lastGood: Refresh | undefined, now: Instant): boolean {
  const { status, endedAt, preferences } = refresh;
  if (preferences.autoRollback || endedAt === undefined || !['Failed', 'Cancelled'].includes(status)) return false;
  const gap = (next.startedAt ?? next.endedAt ?? now) - endedAt;
  return gap <= HOUR && goesBack(next, refresh, lastGood);
}

/** Newest first. */
function episodesOf(snapshot: Snapshot, now: Instant): Episode[] {
  const inStack = stackOf(snapshot) !== undefined;
  const episodes: Episode[] = [];
  for (const refresh of historyOf(snapshot, now).reverse()) {
    const last = episodes.at(-1);
    const lastGood = episodes.map((one) => one.undo ?? one.refresh).findLast(({ status }) => status === 'Successful');
    if (inStack && last && !last.undo && undoes(refresh, last.refresh, lastGood, now)) last.undo = refresh;
    else episodes.push({ refresh });
  }
  return episodes.reverse();
}

export function newestEpisode(snapshot: Snapshot, now: Instant): Episode | undefined {
  return episodesOf(snapshot, now)[0];
}

/** The refresh that is under way. All mail about its episode shares `key`. */
export interface Running {
  refresh: Tracked;
  key: string;
  /** Whether it takes instances back to the old configuration. */
  backwards: boolean;
}

export function runningRefresh(snapshot: Snapshot, now: Instant): Running | undefined {
  const episode = newestEpisode(snapshot, now);
  if (!episode || snapshot.group.state === 'absent' || groupOf(snapshot)?.deleting) return undefined;
  const refresh = episode.undo ?? episode.refresh;
  const backwards = episode.undo !== undefined || refresh.status === 'RollbackInProgress';
  return isActive(refresh) ? { refresh, key: episode.refresh.id, backwards } : undefined;
}

const ENDINGS = new Map<string, Ending>([
  ['Failed', 'failed'],
  ['Cancelling', 'cancelled'],
  ['Cancelled', 'cancelled'],
  ['RollbackInProgress', 'rolling-back'],
  ['RollbackSuccessful', 'rolled-back'],
  ['RollbackFailed', 'rollback-failed'],
]);

function endingOf({ refresh, undo }: Episode): Ending | undefined {
  if (!undo) return ENDINGS.get(refresh.status);
  if (isActive(undo)) return 'rolling-back';
  return undo.status === 'Successful' ? 'rolled-back' : 'rollback-failed';
}

/** Why it stopped. Once a rollback has begun, only the rollback's details still say. */
export function reasonOf(refresh: Refresh): string | undefined {
  return refresh.rollback?.reason ?? (refresh.status === 'RollbackFailed' ? undefined : refresh.reason);
}

function isByPerson(refresh: Tracked): boolean {
  if (refresh.status.startsWith('Cancel')) return true;
  if (!refresh.status.startsWith('Rollback')) return false;
  const reason = reasonOf(refresh);
  if (reason !== undefined) return /\buser request/i.test(reason);
  return refresh.preferences.autoRollback === false && !refresh.events.some(({ kind }) => kind === 'failed');
}

function toStoppedDeploy(episode: Episode, now: Instant): StoppedDeploy | undefined {
  const ending = endingOf(episode);
  const last = episode.undo ?? episode.refresh;
  const at = isActive(last) && !last.eventsOnly ? now : (last.endedAt ?? stoppedAt(last) ?? last.startedAt ?? now);
  if (ending === undefined || now - at > REFRESH_NEWS) return undefined;
  return { ...episode, ending, byPerson: isByPerson(episode.refresh), expiresAt: at + REFRESH_NEWS };
}

/** How the newest deploy went wrong, while that is news. */
export function newestStoppedDeploy(snapshot: Snapshot, now: Instant): StoppedDeploy | undefined {
  const episode = newestEpisode(snapshot, now);
  return episode && toStoppedDeploy(episode, now);
}

/** The newest deploy that failed, unless a later one has succeeded. A stop on request is no failure. */
export function unresolvedFailure(snapshot: Snapshot, now: Instant): StoppedDeploy | undefined {
  const episodes = episodesOf(snapshot, now);
  for (const episode of episodes) {
    if (episode.refresh.status === 'Successful') return undefined;
    const stopped = toStoppedDeploy(episode, now);
    if (!stopped || (stopped.byPerson && stopped.ending !== 'rollback-failed')) continue;
    return episode === episodes[0] ? stopped : { ...stopped, later: episodes[0]?.refresh };
  }
  return undefined;
}

/** A failed rollback is news of its own. Every other turn of an episode belongs to its first mail. */
export function keyOf({ refresh, ending }: StoppedDeploy): string {
  return ending === 'rollback-failed' ? `${refresh.id} rollback` : refresh.id;
}
