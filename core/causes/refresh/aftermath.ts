import { stoppedAt } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { quoted } from '../../text/words.js';
import type { Trait } from '../traits.js';
import { type Episode, type StoppedDeploy, stackOf } from './episodes.js';
import { atTime } from './sentences.js';

/** The causes that explain why a refresh hangs or fails. */
export const ROOT_CAUSES: Trait[] = ['blocksCapacity', 'failsHealthChecks'];

/** A rollback's events do not say whether a failure or a person began it. */
export function isKnownFailure({ refresh, byPerson }: StoppedDeploy): boolean {
  return !byPerson && (!refresh.eventsOnly || refresh.events.some(({ kind }) => kind === 'failed'));
}

export function stopSentence(stopped: StoppedDeploy, now: Instant): string {
  const { refresh, byPerson } = stopped;
  const verb = isKnownFailure(stopped) ? 'failed' : `was stopped${byPerson ? ' on request' : ''}`;
  const percentage = refresh.rollback ? refresh.rollback.percentage : refresh.percentage;
  const done = percentage === undefined ? '' : `, when it was ${percentage}% done`;
  return `Refresh ${refresh.id} ${verb}${atTime(stoppedAt(refresh), now)}${done}.`;
}

/** Who takes the new instances away again: Auto Scaling, the stack, or nobody. */
export function rollbackSentences(snapshot: Snapshot, { refresh, undo }: Episode, now: Instant): string[] {
  const stack = stackOf(snapshot);
  if (undo) {
    const by = `Stack ${quoted(stack ?? '')}`;
    const second = `a second refresh, ${undo.id}`;
    if (undo.status === 'Successful') {
      return [`${by} rolled back through ${second}, which ended${atTime(undo.endedAt, now)}. The deploy is undone.`];
    }
    return undo.endedAt === undefined
      ? [`${by} is rolling back through ${second}.`]
      : [
          `${by} tried to roll back through ${second}. It ended with status ${undo.status}${atTime(undo.endedAt, now)}.`,
        ];
  }
  if (refresh.status === 'RollbackSuccessful')
    return [`Auto Scaling finished its rollback${atTime(refresh.endedAt, now)}.`];
  if (refresh.status === 'RollbackFailed') return [`Auto Scaling's rollback failed${atTime(refresh.endedAt, now)}.`];
  if (refresh.status === 'RollbackInProgress') return ['Auto Scaling is rolling it back.'];
  if (refresh.preferences.autoRollback && !refresh.status.startsWith('Cancel')) {
    return ['Auto-rollback is on, so Auto Scaling rolls it back.'];
  }
  if (stack !== undefined) {
    return [`If an update of stack ${quoted(stack)} started it, the stack rolls back through a second refresh.`];
  }
  if (refresh.eventsOnly) return [];
  const rest = refresh.desired
    ? 'the old configuration'
    : "the group's own configuration, which this refresh was rolling out";
  return [`There is no automatic rollback, so the new instances stay. Later launches use ${rest}.`];
}
