import type { Look } from '../../account/look.js';
import { isFault } from '../../core/diagnosis/diagnosed.js';
import { ifKnown, isPassing } from '../../core/model/fact.js';
import { isShort } from '../../core/model/group.js';
import type { Observed } from '../../core/model/observed.js';
import { groupOf, type Snapshot } from '../../core/model/snapshot.js';
import { type Instant, MINUTE, SECOND, secondsBetween } from '../../core/model/time.js';
import { duration } from '../../core/text/words.js';
import type { Progress } from './progress.js';
import { runningRefresh, statusOf } from './status.js';

export type Outcome = 'settled' | 'cannot-settle' | 'refresh-stopped' | 'deleted' | 'unreadable' | 'timed-out';

export interface WaitPlan<L extends Look> {
  lookAgain(observed: Observed | undefined): Promise<L>;
  /** In seconds. */
  timeout: number;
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
/** Credentials can expire during a wait. So many looks in a row without the group end it. */
const MOST_BLIND_LOOKS = 8;

/** Whether a fault needs a change. One that spares some zones or types does not count: the others can fill the group. */
function cannotSettle({ diagnosis }: Look): boolean {
  return diagnosis.items.some(
    (item) => isFault(item) && !item.partial && item.note.severity === 'error' && item.note.outlook === 'needs-change',
  );
}

/** A refresh that was seen running is not over because one read of it failed. */
function mayBeRefreshing(snapshot: Snapshot, followed: string | undefined): boolean {
  const { refreshes } = snapshot;
  if (refreshes.state !== 'unreadable') return runningRefresh(snapshot) !== undefined;
  return followed !== undefined || isPassing(refreshes);
}

function outcomeOf(look: Look, followed: string | undefined): Outcome | undefined {
  const { snapshot } = look;
  const group = groupOf(snapshot);
  if (snapshot.group.state === 'absent' || group?.deleting) return 'deleted';
  if (!group) return undefined;
  if (cannotSettle(look)) return 'cannot-settle';
  if (mayBeRefreshing(snapshot, followed)) return undefined;
  // A refresh that a newer one replaced is no loss, so only the newest counts.
  if (followed !== undefined && ifKnown(snapshot.refreshes)?.[0]?.status !== 'Successful') return 'refresh-stopped';
  return isShort(group) ? undefined : 'settled';
}

/** Looks until capacity and any refresh have settled, waiting cannot help, or the time is up. */
export async function waitUntilSettled<L extends Look>(plan: WaitPlan<L>): Promise<Waited<L>> {
  const startedAt = plan.now();
  const deadline = startedAt + plan.timeout * SECOND;
  let observed: Observed | undefined;
  let followed: string | undefined;
  let blind = 0;
  for (;;) {
    const last = await plan.lookAgain(observed);
    const { snapshot, diagnosis } = last;
    const now = plan.now();
    const seconds = secondsBetween(startedAt, now);
    observed = snapshot.observed;
    followed = runningRefresh(snapshot)?.id ?? followed;
    blind = snapshot.group.state === 'unreadable' ? blind + 1 : 0;

    const givenUp = blind >= MOST_BLIND_LOOKS ? 'unreadable' : now >= deadline ? 'timed-out' : undefined;
    const outcome = outcomeOf(last, followed) ?? givenUp;
    if (outcome) return { last, outcome, seconds };

    const headline = diagnosis.items.find((item) => item.mail !== 'advice')?.note.headline;
    const status = [statusOf(snapshot), headline].filter(Boolean).join('; ');
    plan.progress.show(
      `[${duration(seconds)}] ${status}`,
      `${Math.floor((now - startedAt) / LONGEST_SILENCE)} ${status}`,
    );
    await plan.sleep(Math.min(BETWEEN_LOOKS, deadline - now));
  }
}
