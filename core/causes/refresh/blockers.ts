import type { Instance } from '../../model/group.js';
import { distinct } from '../../model/lists.js';
import { stoppedAt } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { HOUR, type Instant, MINUTE, SECOND } from '../../model/time.js';
import { reasonOf } from './episodes.js';
import type { Tracked } from './history.js';
import { activitiesDuring, noProgressSince, pauseOf, warmupOf } from './pace.js';

export const IS_PROTECTED = /\b(?<instanceId>(?:i-)?[0-9a-f]{8,17}) is protected\b/i;
export const IN_STANDBY = /\b(?<instanceId>(?:i-)?[0-9a-f]{8,17}) is (?:in |on )?(?:the |a )?'?Standby\b/i;

/** The instances that a refresh waits for, by id. */
export interface Blockers {
  protectedIds: string[];
  standbyIds: string[];
  /** Whether AWS's own reason names one of them. */
  named: boolean;
}

function needsReplacing(snapshot: Snapshot, refresh: Tracked): (instance: Instance) => boolean {
  const launched = new Set(
    activitiesDuring(snapshot, refresh).map((one) => (one.kind === 'launch' ? one.instanceId : undefined)),
  );
  const target = refresh.desired ?? snapshot.launch.sources[0]?.ref;
  const matches = ({ source, version }: Instance): boolean => source === target?.name && version === target?.version;
  return (instance) => !launched.has(instance.id) && !(refresh.preferences.skipMatching && matches(instance));
}

function find(snapshot: Snapshot, refresh: Tracked, reason: string, ended: boolean): Blockers | undefined {
  const instances = groupOf(snapshot)?.instances ?? [];
  const due = instances.filter(needsReplacing(snapshot, refresh));
  const held = (pattern: RegExp, setting: string | undefined, holds: (one: Instance) => boolean): string[] => {
    // The API leaves out a preference that was not given, and then waits.
    if ((setting ?? 'Wait') !== 'Wait') return [];
    const id = pattern.exec(reason)?.groups?.instanceId;
    // The reason lags behind a release.
    const released = !ended && instances.some((one) => one.id === id && !holds(one));
    return distinct([released ? undefined : id, ...due.filter(holds).map((one) => one.id)]);
  };
  const { protectedInstances, standbyInstances } = refresh.preferences;
  const protectedIds = held(IS_PROTECTED, protectedInstances, (one) => one.protected && one.state === 'InService');
  const standbyIds = held(IN_STANDBY, standbyInstances, (one) => one.state.endsWith('Standby'));
  const ids = [...protectedIds, ...standbyIds];
  if (refresh.eventsOnly || ids.length === 0) return undefined;
  const named = ids.some((id) => reason.includes(id)) && (IS_PROTECTED.test(reason) || IN_STANDBY.test(reason));
  // A refresh works round them for as long as it has others to replace. It leaves the warm pool until last.
  const left = (refresh.instancesToUpdate ?? Number.POSITIVE_INFINITY) - (refresh.warmPool?.instancesToUpdate ?? 0);
  const namesAnother = /For example:/i.test(reason) && !ids.some((id) => reason.includes(id));
  return named || (left > 0 && left <= ids.length && !namesAnother) ? { protectedIds, standbyIds, named } : undefined;
}

/** What holds a running refresh. Without AWS's word for it, the refresh must also have stood still for a while. */
export function blockersNow(snapshot: Snapshot, refresh: Tracked, now: Instant): Blockers | undefined {
  if (refresh.status !== 'InProgress' && refresh.status !== 'RollbackInProgress') return undefined;
  const blockers = find(snapshot, refresh, refresh.reason ?? '', false);
  if (!blockers || blockers.named) return blockers;
  const patience = warmupOf(snapshot, refresh.preferences) * SECOND + 3 * MINUTE;
  return now - noProgressSince(snapshot, refresh, now) >= patience && !pauseOf(snapshot, refresh, now)
    ? blockers
    : undefined;
}

/** What held a refresh until it failed, which takes an hour. */
export function blockersAtEnd(snapshot: Snapshot, refresh: Tracked): Blockers | undefined {
  const blockers = find(snapshot, refresh, reasonOf(refresh) ?? '', true);
  const lasted = (stoppedAt(refresh) ?? 0) - (refresh.startedAt ?? Number.POSITIVE_INFINITY);
  return blockers?.named || lasted >= HOUR ? blockers : undefined;
}
