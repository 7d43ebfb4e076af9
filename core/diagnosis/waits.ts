import { hasTrait } from '../causes/catalogue.js';
import type { Note } from '../model/note.js';
import { managerIn, type Snapshot } from '../model/snapshot.js';
import type { Instant } from '../model/time.js';
import { whyNotTuned } from '../text/manager-words.js';
import { measuredWaits } from '../timing/recommend.js';
import type { Recommendation } from '../timing/recommendation.js';

/** The fault that makes every wait pointless, if there is one. A hook that only lacks time is not such a fault. */
export function lastingFault(notes: readonly Note[], waits: readonly Recommendation[]): Note | undefined {
  const hookLacksTime = waits.some(({ setting, wouldHaveSaved }) => setting === 'hookHeartbeat' && wouldHaveSaved);
  return notes.find(({ cause, outlook, severity, awsSaid }) => {
    if (hasTrait(cause, 'defeatsWaits')) return true;
    if (cause === 'lifecycle-hook-abandoned' && hookLacksTime) return false;
    const hasFailed = severity === 'error' || awsSaid !== undefined;
    return hasTrait(cause, 'failsLaunches') && outlook === 'needs-change' && hasFailed;
  });
}

/** Every wait of the group. None gets a value if the group is managed, or while its notes show that no wait can help. */
export function recommendWaits(snapshot: Snapshot, now: Instant, notes: readonly Note[]): Recommendation[] {
  const waits = measuredWaits(snapshot, now);
  const fault = lastingFault(notes, waits);
  const manager = managerIn(snapshot);
  const noHelp = fault && `No wait can help: ${fault.headline} (${fault.cause}).`;
  const reason = manager ? `${whyNotTuned(manager)}.` : noHelp;
  if (reason === undefined) return waits;
  return waits.map(({ setting, current, samples, wouldHaveSaved }) => ({
    setting,
    current,
    recommended: null,
    samples,
    reason,
    ...(wouldHaveSaved === undefined ? {} : { wouldHaveSaved: false }),
  }));
}
