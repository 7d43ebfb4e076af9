import { familyOf } from '../model/cause-ids.js';
import type { Note } from '../model/note.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Instant } from '../model/time.js';
import { capacityWait, signalWait } from './deploy-waits.js';
import { gracePeriod, instanceWarmup } from './health-waits.js';
import { hookHeartbeat } from './hook-heartbeat.js';
import { launchHistory } from './launch-history.js';
import type { Recommendation } from './recommendation.js';
import { checkpointDelay, refreshDuration } from './refresh-waits.js';

export type { Recommendation } from './recommendation.js';

/** The fault that makes every wait pointless, if there is one. A hook that only lacks time is not such a fault. */
export function lastingFault(notes: readonly Note[], waits: readonly Recommendation[]): Note | undefined {
  const hookLacksTime = waits.some(({ setting, wouldHaveSaved }) => setting === 'hookHeartbeat' && wouldHaveSaved);
  return notes.find(({ cause, outlook, severity, awsSaid }) => {
    if (cause === 'instances-never-healthy' || cause === 'launches-suspended') return true;
    if (cause === 'lifecycle-hook-abandoned' && hookLacksTime) return false;
    return (
      familyOf(cause) === 'launch' && outlook === 'needs-change' && (severity === 'error' || awsSaid !== undefined)
    );
  });
}

/** Every wait, from the group's history and the notes of its diagnosis. hookHeartbeat needs a launch hook. */
export function recommendWaits(snapshot: Snapshot, now: Instant, notes: readonly Note[]): Recommendation[] {
  const history = launchHistory(snapshot, now);
  const waits = [
    capacityWait(snapshot, history, now),
    signalWait('signalTimeout', snapshot, history, now),
    signalWait('pauseTime', snapshot, history, now),
    gracePeriod(snapshot, now),
    instanceWarmup(snapshot),
    hookHeartbeat(snapshot, history, now),
    checkpointDelay(snapshot),
    refreshDuration(snapshot, history),
  ].filter((wait) => wait !== undefined);

  const fault = lastingFault(notes, waits);
  if (!fault) return waits;
  return waits.map(({ setting, current, samples, wouldHaveSaved }) => ({
    setting,
    current,
    recommended: null,
    samples,
    reason: `No wait can help: ${fault.headline} (${fault.cause}).`,
    ...(wouldHaveSaved === undefined ? {} : { wouldHaveSaved: false }),
  }));
}
