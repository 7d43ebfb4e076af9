import type { Look } from '../../account/look.js';
import { isFault } from '../../core/diagnosis/diagnosed.js';
import { ifKnown, type Unreadable } from '../../core/model/fact.js';
import { isShort } from '../../core/model/group.js';
import type { Observed } from '../../core/model/observed.js';
import { groupOf, type Snapshot } from '../../core/model/snapshot.js';
import { type Instant, MINUTE, SECOND, secondsBetween } from '../../core/model/time.js';
import { duration } from '../../core/text/words.js';
import type { Progress } from './progress.js';
import { runningRefresh, statusOf } from './status.js';
import { targetFacts, targetsOf } from './targets.js';

export type Outcome = 'settled' | 'cannot-settle' | 'refresh-stopped' | 'deleted' | 'unreadable' | 'timed-out';

export interface WaitPlan<L extends Look> {
  lookAgain(observed: Observed | undefined): Promise<L>;
  /** In seconds. */
  timeout: number;
  startedAt: Instant;
  now(): Instant;
  sleep(milliseconds: number): Promise<unknown>;
  progress: Progress;
}

export interface Waited<L extends Look> {
  last: L;
  outcome: Outcome;
  seconds: number;
}

const BETWEEN_LOOKS = 15 * SECOND;
/** CI systems end a step that prints nothing for long. */
const LONGEST_SILENCE = 2 * MINUTE;
/** Credentials can expire during a wait. So many looks in a row without what decides end it. */
const MOST_BLIND_LOOKS = 8;

/** Whether a fault needs a change. One that spares some zones or types does not count: the others can fill the group. */
function cannotSettle({ diagnosis }: Look): boolean {
  return diagnosis.items.some(
    (item) => isFault(item) && !item.partial && item.note.severity === 'error' && item.note.outlook === 'needs-change',
  );
}

/** What decides whether the group has settled, and could not be read. */
function unreadDeciders(snapshot: Snapshot): Unreadable[] {
  return [snapshot.group, snapshot.refreshes, ...targetFacts(snapshot)].filter((fact) => fact.state === 'unreadable');
}

/** Whether what could be read shows that the group has yet to settle. */
function isUnsettled(snapshot: Snapshot): boolean {
  const group = groupOf(snapshot);
  if (!group) return false;
  return isShort(group) || runningRefresh(snapshot) !== undefined || Boolean(targetsOf(snapshot)?.failing.length);
}

function outcomeOf(look: Look, followed: string | undefined): Outcome | undefined {
  const { snapshot } = look;
  const group = groupOf(snapshot);
  if (snapshot.group.state === 'absent' || group?.deleting) return 'deleted';
  if (!group) return undefined;
  if (cannotSettle(look)) return 'cannot-settle';
  // A refresh that a newer one replaced is no loss, so only the newest counts.
  const newest = ifKnown(snapshot.refreshes)?.[0];
  const isOver = followed !== undefined && snapshot.refreshes.state === 'known' && !runningRefresh(snapshot);
  if (isOver && newest?.status !== 'Successful') return 'refresh-stopped';
  if (isUnsettled(snapshot)) return undefined;
  const unread = unreadDeciders(snapshot);
  if (unread.length === 0) return 'settled';
  return unread.some(({ why }) => why === 'denied') ? 'unreadable' : undefined;
}

/** Looks until capacity, targets and any refresh have settled, waiting cannot help, or the time is up. */
export async function waitUntilSettled<L extends Look>(plan: WaitPlan<L>): Promise<Waited<L>> {
  const { startedAt } = plan;
  const deadline = startedAt + plan.timeout * SECOND;
  let observed: Observed | undefined;
  let followed: string | undefined;
  let blind = 0;
  let previous: L | undefined;
  for (;;) {
    const last = await plan.lookAgain(observed);
    const { snapshot, diagnosis } = last;
    const now = plan.now();
    const seconds = secondsBetween(startedAt, now);
    observed = snapshot.observed;
    followed = runningRefresh(snapshot)?.id ?? followed;
    const outcome = outcomeOf(last, followed);
    if (outcome) return { last, outcome, seconds };

    blind = isUnsettled(snapshot) ? 0 : blind + 1;
    if (now >= deadline && blind === 0) return { last, outcome: 'timed-out', seconds };
    // The deadline itself can cut the last look short.
    if (now >= deadline && blind === 1 && previous) return { last: previous, outcome: 'timed-out', seconds };
    if (now >= deadline || blind >= MOST_BLIND_LOOKS) return { last, outcome: 'unreadable', seconds };
    previous = last;

    const headline = diagnosis.items.find((item) => item.mail !== 'advice')?.note.headline;
    const status = [statusOf(snapshot), headline].filter(Boolean).join('; ');
    plan.progress.show(
      `[${duration(seconds)}] ${status}`,
      `${Math.floor((now - startedAt) / LONGEST_SILENCE)} ${status}`,
    );
    await plan.sleep(Math.min(BETWEEN_LOOKS, deadline - now));
  }
}
