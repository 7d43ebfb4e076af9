import { hasTrait } from '../../core/causes/catalogue.js';
import { isShort } from '../../core/model/group.js';
import { distinct } from '../../core/model/lists.js';
import type { Note } from '../../core/model/note.js';
import { groupOf, type Snapshot } from '../../core/model/snapshot.js';
import type { Instant } from '../../core/model/time.js';
import { stateWords } from '../../core/text/group-state.js';
import { noteParagraphs, OUTLOOK_WORDS, section } from '../../core/text/note-text.js';
import { awsCommand, printable } from '../../core/text/quote.js';
import { asSentence, capitalised, clipped, clockTime } from '../../core/text/words.js';
import { consoleLink, fitSubject, groupLabel, toBody, type Worded } from './mail-parts.js';

export interface NoteMail {
  kind: 'opened' | 'updated' | 'reminder' | 'notice';
  /** The first leads the mail. */
  notes: Note[];
  advice: Note[];
  failing?: { count: number; since: Instant };
  notChecked: string[];
}

const PREFIXES = { opened: '', notice: '', updated: 'Update: ', reminder: 'Reminder: ' };

function failureWords({ count, since }: NonNullable<NoteMail['failing']>, now: Instant): string {
  return count === 1
    ? `A launch failed at ${clockTime(since, now)}.`
    : `${count} launches have failed since ${clockTime(since, now)}.`;
}

function titleLines({ severity, headline, outlook }: Note, launching: boolean): string {
  const title = printable(`${capitalised(severity)}: ${headline}.`);
  return severity === 'error' && launching ? `${title}\n${OUTLOOK_WORDS[outlook]}` : title;
}

function adviceLine({ headline, evidence, fixes }: Note): string {
  return [
    '-',
    asSentence(headline),
    ...evidence.slice(0, 2),
    ...fixes.slice(0, 1).map(({ summary }) => `Fix: ${summary}`),
  ].join(' ');
}

function footer({ subject, group }: Snapshot, notes: readonly Note[]): string {
  const aboutRefresh = notes.every(({ cause }) => hasTrait(cause, 'aboutRefresh'));
  const name = { 'auto-scaling-group-name': subject.group };
  const causes = `Cause: ${notes.map(({ cause }) => cause).join(', ')}`;
  if (group.state === 'absent') {
    const history = awsCommand(subject, 'autoscaling describe-scaling-activities', {
      ...name,
      'include-deleted-groups': true,
    });
    return ['See what it did before it was deleted:', `  ${history}`, causes].join('\n');
  }
  const command = awsCommand(
    subject,
    `autoscaling describe-${aboutRefresh ? 'instance-refreshes' : 'scaling-activities'}`,
    { ...name, 'max-items': 3 },
  );
  const purpose = notes.some(({ fixes }) => fixes.length > 0) ? 'See whether the fix worked:' : 'Follow it:';
  return [
    purpose,
    `  ${command}`,
    `  ${consoleLink(subject, aboutRefresh ? 'instanceRefresh' : 'activity')}`,
    causes,
  ].join('\n');
}

export function noteMail(
  { kind, notes, advice, failing, notChecked }: NoteMail,
  snapshot: Snapshot,
  now: Instant,
): Worded {
  const headline = notes[0]?.headline ?? '';
  const group = groupOf(snapshot);
  const state = stateWords(snapshot);
  const subject = fitSubject(snapshot.subject.group, [
    ...(group && !isShort(group) ? [] : [(name: string) => `${PREFIXES[kind]}${name} ${state}: ${headline}`]),
    (name) => `${PREFIXES[kind]}${name}: ${headline}`,
  ]);
  const opening = [`${groupLabel(snapshot.subject)} ${state}.`, ...(failing ? [failureWords(failing, now)] : [])].join(
    ' ',
  );
  const body = toBody([
    ...notes.flatMap((note, i) => [
      `${i === 0 ? opening : '-'.repeat(40)}\n${titleLines(note, snapshot.group.state !== 'absent')}`,
      ...noteParagraphs(note),
    ]),
    ...section('ALSO', advice.map(adviceLine)),
    ...section('AWS SAID', distinct(notes.map(({ awsSaid }) => awsSaid))),
    ...section(
      'NOT CHECKED',
      notChecked.map((what) => `- ${what}`),
    ),
    footer(snapshot, notes),
  ]);
  const fix = notes[0]?.fixes[0]?.summary;
  return {
    email: { subject, body },
    brief: { state, headline: clipped(headline, 200), fix: fix && clipped(fix, 200) },
  };
}
