import { aws } from '../../model/action.js';
import { ifKnown } from '../../model/fact.js';
import { failedLaunches } from '../../model/group.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { clipped, counted } from '../../text/words.js';
import type { Finding } from '../cause.js';
import { alarmHistoryFix, alarmsIn, alarmWords, stateSentence, unreadAlarms } from './alarms.js';
import { blockersAtEnd } from './blockers.js';
import type { Tracked } from './history.js';
import { describeFix } from './refresh-fixes.js';

/** Where to look for the cause of a failure that no alarm is known to have brought about. */
export function searchForReason(
  snapshot: Snapshot,
  refresh: Tracked,
  now: Instant,
): Pick<Finding, 'evidence' | 'fixes'> {
  if (refresh.eventsOnly) {
    return { evidence: ['Its event gives no reason.'], fixes: [describeFix("Read AWS's reason.")] };
  }
  if (blockersAtEnd(snapshot, refresh)) return { evidence: [], fixes: [] };
  const began = refresh.startedAt ?? now;
  const failed = failedLaunches(ifKnown(snapshot.activities) ?? []).filter(({ startedAt = 0 }) => startedAt >= began);
  const activities = {
    summary: 'Read the activities. They show launches that failed, and new instances that were replaced as unhealthy.',
    actions: [aws('autoscaling describe-scaling-activities', { 'max-items': 10 })],
  };
  if (failed[0]) {
    // Once another refresh has started, no launch cause speaks of these failures any more.
    const superseded = ifKnown(snapshot.refreshes)?.[0]?.id !== refresh.id;
    const last = superseded ? [`The last one said: ${clipped(failed[0].message, 200)}`] : [];
    return {
      evidence: [`${counted(failed.length, 'launch', 'launches')} failed after it began.`, ...last],
      fixes: [activities],
    };
  }
  // An alarm that fired is often OK again by the time of the look.
  const moved = alarmsIn(snapshot, refresh.preferences.alarms, 'OK').filter(({ changedAt = 0 }) => changedAt > began);
  const unread = unreadAlarms(snapshot, refresh);
  const suspects = [...moved.map(({ name }) => name), ...unread];
  return {
    evidence: [
      ...moved.map((alarm) => `${stateSentence(alarm, now)} It may have fired before that.`),
      ...(unread.length > 0 ? [`Its ${alarmWords(unread)} could not be read, and may have fired.`] : []),
    ],
    fixes: [...(suspects.length > 0 ? [alarmHistoryFix(suspects, 'See whether an alarm fired.')] : []), activities],
  };
}
