import type { Raise } from '../model/tuning.js';
import { quoted } from '../text/words.js';
import type { Recommendation } from './recommendation.js';

/** The one wait worth raising: more time would have saved an instance, and the cap leaves room to give some. */
export function raiseOf(waits: readonly Recommendation[], capSeconds: number): Raise | undefined {
  for (const { setting, current, recommended, wouldHaveSaved, change, reason } of waits) {
    if (setting !== 'gracePeriod' && setting !== 'hookHeartbeat') continue;
    const to = Math.min(recommended ?? 0, capSeconds);
    if (wouldHaveSaved && current !== null && to > current)
      return { setting, of: change?.of, from: current, to, reason };
  }
  return undefined;
}

/** "the grace period from 60 s to 240 s". */
export function raisedWords({ of, from, to }: Raise): string {
  return `${of === undefined ? 'the grace period' : `the heartbeat timeout of hook ${quoted(of)}`} from ${from} s to ${to} s`;
}
