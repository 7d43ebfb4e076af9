import { hasFailed } from '../../core/model/group.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { type Instant, MINUTE } from '../../core/model/time.js';
import { ownActivities } from '../../core/timing/launch-history.js';
import type { Incident } from './record.js';
import type { Sighting } from './sighting.js';

// An autoscaler that raises the size, sees the launch fail and lowers the size again leaves the group short for only
// a moment each time. What it wanted is missing all the same.

const ONE_ATTEMPT = 2 * MINUTE;
const LONGEST_BACK_OFF = 90 * MINUTE;
const ENOUGH_ATTEMPTS = 3;
/** These launches add no capacity that the group lacks. */
const OPTIONAL = /balanc|instance refresh|warm pool|instance lifetime/i;

/** When the group has tried to grow since its last launch that worked, newest first. */
export function failedAttempts(snapshot: Snapshot): Instant[] {
  const attempts: Instant[] = [];
  for (const launch of ownActivities(snapshot).filter(({ kind }) => kind === 'launch')) {
    const next = attempts.at(-1);
    const gap = next === undefined ? ONE_ATTEMPT : next - launch.startedAt;
    if (!hasFailed(launch) || gap > LONGEST_BACK_OFF) break;
    const wanted = !OPTIONAL.test(`${launch.description} ${launch.cause}`);
    if (wanted && gap >= ONE_ATTEMPT) attempts.push(launch.startedAt);
  }
  return attempts;
}

/** Whether the group has failed to grow several times, over at least this long, and was at capacity in between. */
export function keepsFailing({ attempts, fullAt = 0 }: Sighting, milliseconds: number): boolean {
  const [newest, oldest] = [attempts[0] ?? 0, attempts.at(-1) ?? 0];
  return attempts.length >= ENOUGH_ATTEMPTS && newest - oldest >= milliseconds && fullAt >= oldest;
}

/** Whether the size was lowered and a launch has failed since, so that being at capacity proves nothing. */
export function isBackingOff(incident: Incident | undefined, { attempts: [newest] }: Sighting): boolean {
  return incident?.loweredAt !== undefined && newest !== undefined && newest > incident.loweredAt;
}
