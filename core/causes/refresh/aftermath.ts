import { isSameTemplate } from '../../model/launch.js';
import type { Refresh } from '../../model/refresh.js';
import { stoppedAt } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import { groupOf } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { quoted } from '../../text/words.js';
import { versionOf } from '../shared/sources.js';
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
function whoRollsBack(snapshot: Snapshot, { refresh, undo }: Episode, now: Instant): string[] {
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
  const own = refresh.desired
    ? "the group's own configuration"
    : "the group's own configuration, which this refresh was rolling out";
  return [`There is no automatic rollback, so the new instances stay. Later launches use ${own}.`];
}

/** A cancel or a rollback leaves the group's own version as it is, and Terraform has moved that already. */
function ownVersionSentences(snapshot: Snapshot, { desired }: Pick<Refresh, 'desired'>): string[] {
  const own = groupOf(snapshot)?.template;
  if (!own) return [];
  const inUse = snapshot.launch.sources.find(({ ref }) => isSameTemplate(ref, own) && ref.version === own.version);
  const version = (inUse && versionOf(inUse)) ?? own.version;
  const isNew = desired && isSameTemplate(own, desired) && [version, own.version].includes(desired.version);
  const which = isNew ? ', the one that the refresh was rolling out' : '';
  return [`The group itself is on version ${version} of ${quoted(own.name ?? own.id ?? '')}${which}.`];
}

export function rollbackSentences(snapshot: Snapshot, episode: Episode, now: Instant): string[] {
  return [...whoRollsBack(snapshot, episode, now), ...ownVersionSentences(snapshot, episode.refresh)];
}
