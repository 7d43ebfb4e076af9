import type { Snapshot } from '../model/snapshot.js';
import type { Instant } from '../model/time.js';
import { capacityWait, signalWait } from './deploy-waits.js';
import { gracePeriod, instanceWarmup } from './health-waits.js';
import { hookHeartbeat } from './hook-heartbeat.js';
import { launchHistory } from './launch-history.js';
import type { Recommendation } from './recommendation.js';
import { checkpointDelay, refreshDuration } from './refresh-waits.js';

/** Every wait, from the group's history. hookHeartbeat needs a launch hook. */
export function measuredWaits(snapshot: Snapshot, now: Instant): Recommendation[] {
  const history = launchHistory(snapshot, now);
  return [
    capacityWait(snapshot, history, now),
    signalWait('signalTimeout', snapshot, history, now),
    signalWait('pauseTime', snapshot, history, now),
    gracePeriod(snapshot, now),
    instanceWarmup(snapshot),
    hookHeartbeat(snapshot, history, now),
    checkpointDelay(snapshot),
    refreshDuration(snapshot, history),
  ].filter((wait) => wait !== undefined);
}
