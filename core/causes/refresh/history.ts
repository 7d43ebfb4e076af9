import type { RefreshEventKind } from '../../model/events.js';
import { ifKnown } from '../../model/fact.js';
import { distinct, groupBy } from '../../model/lists.js';
import type { RefreshEvent } from '../../model/observed.js';
import { isActive, REFRESH_NEWS, type Refresh } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';

/** A refresh as the API and its events tell it together. */
export interface Tracked extends Refresh {
  /** Oldest first. */
  events: RefreshEvent[];
  /** Set when the API did not list it, so that its preferences and reason are not known. */
  eventsOnly: boolean;
}

const STATUS_AFTER: Record<RefreshEventKind, string> = {
  started: 'InProgress',
  checkpoint: 'InProgress',
  baking: 'Baking',
  succeeded: 'Successful',
  failed: 'Failed',
  cancelled: 'Cancelled',
  'rollback-started': 'RollbackInProgress',
  'rollback-succeeded': 'RollbackSuccessful',
  'rollback-failed': 'RollbackFailed',
};

/** A refresh only moves to the right. Every other status is final. Failed may come before an automatic rollback. */
const STAGES = ['Pending', 'InProgress', 'Baking', 'Cancelling', 'Failed', 'RollbackInProgress'];

function stageOf(status: string): number {
  return STAGES.includes(status) ? STAGES.indexOf(status) : STAGES.length;
}

/** Events are repeated, unordered and sometimes ahead of the API, so the furthest state wins and not the last. */
function advance(refresh: Tracked, { kind, at }: RefreshEvent): Tracked {
  const status = STATUS_AFTER[kind];
  if (stageOf(status) <= stageOf(refresh.status)) return refresh;
  if (refresh.status === 'Failed' && !status.startsWith('Rollback')) return refresh;
  return {
    ...refresh,
    status,
    // The reason for a wait says nothing about the state that followed it.
    reason: isActive(refresh) ? undefined : refresh.reason,
    startedAt: refresh.startedAt ?? (kind === 'started' ? at : undefined),
    endedAt: isActive({ status }) ? undefined : at,
    rollback: refresh.rollback ?? (kind === 'rollback-started' ? { startedAt: refresh.endedAt ?? at } : undefined),
  };
}

function fromEvents(id: string, events: RefreshEvent[]): Tracked {
  const checkpoints = distinct(events.map(({ percentage }) => percentage));
  const checkpointDelay = events.findLast(({ delay }) => delay !== undefined)?.delay;
  return { id, status: 'Pending', preferences: { checkpoints, checkpointDelay, alarms: [] }, events, eventsOnly: true };
}

/** Every refresh that the API or a recent event tells of, newest first. */
export function historyOf(snapshot: Snapshot, now: Instant): Tracked[] {
  const inOrder = [...snapshot.observed.refreshEvents].sort((a, b) => a.at - b.at);
  const events = groupBy(inOrder, ({ refreshId }) => refreshId);
  const listed = (ifKnown(snapshot.refreshes) ?? []).map(
    (refresh): Tracked => ({ ...refresh, events: events.get(refresh.id) ?? [], eventsOnly: false }),
  );
  const unlisted = [...events]
    .filter(([id, own]) => !listed.some((one) => one.id === id) && own.some(({ at }) => now - at <= REFRESH_NEWS))
    .map(([id, own]) => fromEvents(id, own));
  const begun = (refresh: Tracked): Instant =>
    refresh.startedAt ?? refresh.events[0]?.at ?? refresh.endedAt ?? Number.MAX_SAFE_INTEGER;
  return [...listed, ...unlisted]
    .map((refresh) => refresh.events.reduce(advance, refresh))
    .sort((a, b) => begun(b) - begun(a));
}

export function lastEvent(refresh: Tracked, kind: RefreshEventKind): RefreshEvent | undefined {
  return refresh.events.findLast((event) => event.kind === kind);
}
