import { ifKnown } from '../model/fact.js';
import { type Activity, type Capacity, capacityOf, type Group, isStuck } from '../model/group.js';
import type { Shortfall } from '../model/observed.js';
import { isActive } from '../model/refresh.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import { HOUR, type Instant } from '../model/time.js';
import { ownActivities } from './launch-history.js';
import { launchesByInstance } from './replacements.js';

// How long a group has been short. AWS keeps no such time. A group that is growing or replacing its instances can be
// short at every look, so the clock starts again at each step that it completes.

const PLANNED = /instance refresh|in response to a user request|instance lifetime/i;
const FOR_HEALTH = /health.check|status.checks?/i;

/** The clock after one more count. A group that has reached the size that it wanted then is short of a newer one. */
export function nextShortfall(before: Shortfall | undefined, capacity: Capacity, now: Instant): Shortfall | undefined {
  const { ready, desired } = capacity;
  if (ready >= desired) return undefined;
  if (!before || ready >= before.wanted) return { since: now, wanted: desired };
  return { since: before.since, wanted: Math.min(before.wanted, desired) };
}

/** Whether a refresh or a rolling update has put a new instance in service since then, and gone on to the next. */
function hasRolledOn(snapshot: Snapshot, group: Group, since: Instant): boolean {
  const [refresh] = ifKnown(snapshot.refreshes) ?? [];
  const { progress } = snapshot.observed;
  if (refresh && isActive(refresh) && refresh.id === progress?.refreshId) {
    if ((refresh.percentage ?? 0) !== progress.percentage) return true;
  }
  const activities = ownActivities(snapshot);
  const ended = activities.find(({ kind }) => kind === 'terminate');
  if (isStuck(group) || !ended || ended.startedAt <= since || !PLANNED.test(ended.cause)) return false;
  // An instance that terminates itself when its start fails also counts as a user's request.
  const launchedAt = launchesByInstance(snapshot).get(ended.instanceId)?.startedAt ?? 0;
  const worked = ({ kind, status, endedAt }: Activity): boolean =>
    kind === 'launch' &&
    (status === 'Successful' || status === 'WaitingForInstanceWarmup') &&
    (endedAt ?? Infinity) > since;
  return ended.startedAt - launchedAt > HOUR && activities.some(worked);
}

/** The clock after this look. It runs on while the group cannot be read. */
export function shortfallAfter(snapshot: Snapshot, now: Instant): Shortfall | undefined {
  const { shortfall } = snapshot.observed;
  if (snapshot.group.state === 'unreadable') return shortfall;
  const group = groupOf(snapshot);
  if (!group || group.deleting) return undefined;
  const runs = shortfall && shortfall.since >= (group.createdAt ?? 0) && !hasRolledOn(snapshot, group, shortfall.since);
  return nextShortfall(runs ? shortfall : undefined, capacityOf(group), now);
}

/** What the activities prove with no earlier look: a launch that is still open, or a lost instance with no successor. */
function startsInHistory(snapshot: Snapshot, group: Group): Instant[] {
  const launches = launchesByInstance(snapshot);
  const open = group.instances
    .filter(({ state }) => state.startsWith('Pending'))
    .flatMap(({ id }) => launches.get(id) ?? [])
    .filter(({ endedAt }) => endedAt === undefined);
  const [newest] = ownActivities(snapshot);
  const lost = newest?.kind === 'terminate' && FOR_HEALTH.test(newest.cause) && isStuck(group) ? [newest] : [];
  return [...open, ...lost].map(({ startedAt }) => Math.max(startedAt, snapshot.observed.fullAt ?? 0));
}

/** The earliest time since which the group is known to be short. */
export function shortSince(snapshot: Snapshot): Instant | undefined {
  const { shortfall } = snapshot.observed;
  const group = groupOf(snapshot);
  if (!shortfall) return undefined;
  return Math.min(shortfall.since, ...(group ? startsInHistory(snapshot, group) : []));
}
