import type { Instance } from '../../model/group.js';
import { groupBy } from '../../model/lists.js';
import type { Refresh } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { clockTime, counted, listed, quoted } from '../../text/words.js';
import type { Finding } from '../cause.js';
import type { Tracked } from './history.js';
import type { Pause } from './pace.js';

function versionWords({ source, version }: Instance): string {
  if (source === undefined) return 'a launch template or configuration that is gone';
  return version === undefined ? quoted(source) : `version ${version} of ${quoted(source)}`;
}

/** How many instances run each version, leaving out those on their way out. */
export function versionCounts(snapshot: Snapshot): { words: string; count: number }[] {
  const staying = (groupOf(snapshot)?.instances ?? []).filter(({ state }) => !/^(Terminat|Detach)/.test(state));
  return [...groupBy(staying, versionWords)]
    .map(([words, same]) => ({ words, count: same.length }))
    .sort((a, b) => a.words.localeCompare(b.words, 'en', { numeric: true }));
}

/** What runs now. A group's list of instances leaves out its warm pool. */
export function fleetSentences(snapshot: Snapshot, refresh: Refresh): string[] {
  const parts = versionCounts(snapshot).map(
    ({ words, count }) => `${counted(count, 'instance runs', 'instances run')} ${words}`,
  );
  const warm = refresh.warmPool?.instancesToUpdate;
  return [
    ...(parts.length > 0 ? [`${listed(parts, 4)}.`] : []),
    ...(warm ? [`The warm pool has ${counted(warm, 'instance')} that the refresh has not replaced.`] : []),
  ];
}

export function atTime(at: Instant | undefined, now: Instant): string {
  return at === undefined ? '' : ` at ${clockTime(at, now)}`;
}

export function atPercent(percentage: number | undefined): string {
  return percentage === undefined ? '' : ` at ${percentage}%`;
}

export function checkpointWords({ checkpoint }: Pause): string {
  return checkpoint === undefined ? 'a checkpoint' : `the ${checkpoint}% checkpoint`;
}

export function pauseSentences(snapshot: Snapshot, refresh: Refresh, pause: Pause, now: Instant): string[] {
  const time = clockTime(pause.until, now);
  const when = pause.announced
    ? `Refresh ${refresh.id} is not stuck. It continues by itself at ${time}.`
    : `Refresh ${refresh.id} is idle at a checkpoint, so it seems to be paused. It should continue by about ${time}.`;
  const { percentage } = refresh;
  if (percentage === undefined || percentage >= (pause.checkpoint ?? 0)) return [when];
  const { instances = [], desired = instances.length } = groupOf(snapshot) ?? {};
  const done = Math.round((percentage * instances.length) / 100);
  const fits = instances.length > desired && done > 0 && Math.abs((100 * done) / instances.length - percentage) < 1;
  return [
    when,
    `AWS shows ${percentage}%, which is under the checkpoint. That is normal: an instance counts only after its warmup.`,
    ...(fits
      ? [`The group has ${instances.length} instances for now, and ${done} of ${instances.length} is ${percentage}%.`]
      : []),
  ];
}

/** The fields that every finding about a live refresh has. */
export function refreshFacts(snapshot: Snapshot, refresh: Tracked): Pick<Finding, 'facts' | 'basis' | 'notChecked'> {
  const versions = versionCounts(snapshot).map(({ words, count }) => `${count} on ${words}`);
  return {
    facts: {
      refreshId: refresh.id,
      status: refresh.status,
      percentage: refresh.percentage,
      versions: versions.length > 0 ? versions : undefined,
    },
    basis: refresh.eventsOnly ? 'message-only' : 'confirmed',
    notChecked: refresh.eventsOnly ? ["the refresh's settings and reason (only its events were seen)"] : undefined,
  };
}
