import type { Change } from '../model/change.js';
import type { Wait } from '../model/note.js';

export type WaitSetting =
  | 'capacityWait'
  | 'signalTimeout'
  | 'pauseTime'
  | 'gracePeriod'
  | 'instanceWarmup'
  | 'hookHeartbeat'
  | 'checkpointDelay';

export interface Recommendation extends Wait {
  /** refreshDuration is an estimate and not a setting. Its `current` is how long the last good refresh took. */
  setting: WaitSetting | 'refreshDuration';
  /** The edit, when the value should change and the group's deploy tool has the setting. */
  change?: Change;
  /** For gracePeriod and hookHeartbeat: whether the evidence shows that more time would have saved an instance. */
  wouldHaveSaved?: boolean;
}

/** Adds the edit that leads from the current value to the recommended one, if they differ. */
export function withChange(wait: Recommendation & { setting: WaitSetting }, of?: string): Recommendation {
  const { setting, current: from, recommended: to } = wait;
  if (to === null || to === from) return wait;
  return { ...wait, change: { setting, from, to, ...(of === undefined ? {} : { of }) } };
}
