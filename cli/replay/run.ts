import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Dialect } from '../../core/model/dialect.js';
import { distinct, distinctBy } from '../../core/model/lists.js';
import type { Report } from '../../core/model/note.js';
import { section } from '../../core/text/note-text.js';
import { printable } from '../../core/text/quote.js';
import { clockTime, counted } from '../../core/text/words.js';
import { joinAnswers, loadScenario, type Scenario, scenariosAt } from '../../readers/scenario/load.js';
import type { Io } from '../io.js';
import { type Paint, painter, printJson, printParagraphs, stylesOf } from '../print.js';
import { type Played, play } from './play.js';

export interface ReplayOptions {
  format: 'text' | 'json';
  dialect?: Dialect;
  progressMails?: boolean;
}

/** Two folders up from both this file and its bundle. */
const SAMPLES = fileURLToPath(new URL('../../events', import.meta.url));

function hasEvents({ moments }: Scenario): boolean {
  return moments.some(({ events }) => events.length > 0);
}

function lacksAnswers({ moments }: Scenario): boolean {
  return moments.every(({ answers }) => Object.keys(answers).length === 0);
}

async function loadAll(paths: readonly string[], io: Io): Promise<Scenario[]> {
  const scenarios: Scenario[] = [];
  const found = await Promise.all((paths.length > 0 ? paths : [SAMPLES]).map(scenariosAt));
  for (const path of found.flat()) {
    const scenario = await loadScenario(path, io);
    scenarios.push(paths.length > 0 ? scenario : { ...scenario, name: `events/${basename(path)}` });
  }
  // In `replay account.json events.json`, the paths with only answers are the account of those with only events.
  const accounts = scenarios.filter((one) => !hasEvents(one));
  if (!scenarios.some(lacksAnswers)) return scenarios;
  const answers = joinAnswers(accounts.flatMap(({ moments }) => Object.entries(moments.at(-1)?.answers ?? {})));
  return scenarios
    .filter(hasEvents)
    .map((one) =>
      lacksAnswers(one) ? { ...one, moments: one.moments.map(({ events }) => ({ events, answers })) } : one,
    );
}

function tally({ events, filtered, mails }: Played): string {
  if (events === 0)
    return 'It has no events, so nothing ran. To examine its groups, use: asg-guardrail diagnose --from';
  const passedOver = filtered > 0 ? ` The rules ignore ${filtered} of them.` : '';
  return `${counted(events, 'event')}, ${mails.length > 0 ? counted(mails.length, 'mail') : 'no mail'}.${passedOver}`;
}

function playedParagraphs(played: Played, paint: Paint): string[] {
  const { scenario, mails, unmailed, notChecked } = played;
  const title = [
    paint('bold', printable(`=== ${scenario.name}`)),
    ...(scenario.about ? [printable(scenario.about)] : []),
    tally(played),
  ];
  const styles = stylesOf(paint);
  return [
    title.join('\n'),
    ...mails.map(({ subject, body, at }, i) => {
      const rule = paint('dim', `--- mail ${i + 1} of ${mails.length}, sent at ${clockTime(at, mails[0]?.at ?? at)}`);
      return `${rule}\n${paint('bold', `Subject: ${subject}`)}\n\n${body.trimEnd()}`;
    }),
    ...section(
      '--- found, but not sent because of the mail rules',
      unmailed.map((note) => `${note.subject.group}: ${note.headline} (${note.cause})`),
      styles,
    ),
    ...section(
      '--- not checked',
      notChecked.filter((what) => !mails.some(({ body }) => body.includes(what))),
      styles,
    ),
  ];
}

function toReport(all: readonly Played[]): Report {
  const notes = [...all.flatMap(({ published }) => published), ...all.flatMap(({ unmailed }) => unmailed)];
  return {
    schema: 1,
    notes: distinctBy(notes, ({ subject, cause }) => JSON.stringify([subject, cause])),
    notChecked: distinct(
      all.flatMap(({ notChecked, events, scenario }) =>
        events > 0 ? notChecked : [`${scenario.name} (it has no events)`],
      ),
    ),
    emails: all.flatMap(({ mails }) => mails.map(({ subject, body }) => ({ subject, body }))),
    events: all.flatMap(({ busEvents }) => busEvents.map(({ type, detail }) => ({ type, detail: JSON.parse(detail) }))),
  };
}

export async function runReplay(
  paths: readonly string[],
  { format, dialect = 'terraform', progressMails = false }: ReplayOptions,
  io: Io,
): Promise<void> {
  const all: Played[] = [];
  for (const scenario of await loadAll(paths, io)) all.push(await play(scenario, { dialect, progressMails }));
  if (format === 'json') printJson(io, toReport(all));
  else
    printParagraphs(
      io,
      all.flatMap((played) => playedParagraphs(played, painter(io))),
    );
}
