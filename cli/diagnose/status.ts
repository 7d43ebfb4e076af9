import type { Look } from '../../account/look.js';
import { ifKnown } from '../../core/model/fact.js';
import { capacityOf, type Group, isShort, isStuck } from '../../core/model/group.js';
import { isActive, type Refresh } from '../../core/model/refresh.js';
import { groupOf, type Snapshot } from '../../core/model/snapshot.js';
import { isIgnored, TAGS } from '../../core/model/tags.js';
import type { Instant } from '../../core/model/time.js';
import { printable } from '../../core/text/quote.js';
import { clockTime, counted } from '../../core/text/words.js';
import { placeOf } from '../print.js';
import { targetsOf } from './targets.js';

export function runningRefresh({ refreshes }: Snapshot): Refresh | undefined {
  return ifKnown(refreshes)?.find(isActive);
}

function failingTargetWords(snapshot: Snapshot): string {
  const { count = 0, failing = [] } = targetsOf(snapshot) ?? {};
  const [first] = failing;
  if (!first) return '';
  const why = first.description ?? first.reason;
  const example = `${first.instanceId} is ${first.state}${why ? `: ${why}` : ''}`;
  return `; ${count - failing.length} of ${counted(count, 'target')} healthy (${example})`;
}

/** "1 of 4 instances in service, 2 starting; refresh InProgress at 33%". */
export function statusOf(snapshot: Snapshot): string {
  const group = groupOf(snapshot);
  if (!group) return snapshot.group.state === 'absent' ? 'the group has been deleted' : 'the group could not be read';
  const { ready, desired } = capacityOf(group);
  const starting = group.instances.filter(({ state }) => state.startsWith('Pending')).length;
  const refresh = runningRefresh(snapshot);
  return [
    `${ready} of ${desired} ${group.weighted ? 'capacity units' : 'instances'} in service`,
    starting > 0 ? `, ${starting} starting` : '',
    failingTargetWords(snapshot),
    refresh ? `; refresh ${refresh.status} at ${refresh.percentage ?? 0}%` : '',
  ].join('');
}

function shortWords(group: Group): string {
  return isStuck(group)
    ? 'But it is short, and too few instances are starting. One look cannot tell for how long. --wait follows it.'
    : 'It may still be starting. --wait follows it until it settles.';
}

/** How the group stands, and why there is no note if there is none. */
export function openingLines({ snapshot, diagnosis: { notes, notChecked, failing } }: Look, now: Instant): string {
  const { subject } = snapshot;
  const group = groupOf(snapshot);
  const lines = [`${placeOf(subject)}: ${statusOf(snapshot)}.`];
  if (failing) {
    lines.push(
      `${counted(failing.count, 'launch has', 'launches have')} failed since ${clockTime(failing.since, now)}.`,
    );
  }
  if (isIgnored(group?.tags)) lines.push(`Its tag ${TAGS.ignore} hides every note.`);
  else if (notes.length === 0 && snapshot.group.state !== 'unreadable' && !targetsOf(snapshot)?.failing.length) {
    lines.push(notChecked.length > 0 ? 'No fault was found in what could be read.' : 'No fault was found.');
    if (group && isShort(group)) lines.push(shortWords(group));
  }
  return lines.map(printable).join('\n');
}
