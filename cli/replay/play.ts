import { ReadFailure } from '../../account/read-failure.js';
import { type Answers, embeddedAccount } from '../../account/saved.js';
import { AUTO_SCALING_SOURCE, NOTE_EVENT, SCHEDULED } from '../../core/model/events.js';
import { distinct, distinctBy } from '../../core/model/lists.js';
import type { Note } from '../../core/model/note.js';
import { type Instant, toInstant } from '../../core/model/time.js';
import type { Options } from '../../core/stack/config.js';
import { counted } from '../../core/text/words.js';
import { readGroups } from '../../functions/aws/store.js';
import { UserError } from '../../readers/input/user-error.js';
import type { Scenario, ScenarioEvent } from '../../readers/scenario/load.js';
import { type LocalStack, localStack, type Traffic } from './local-stack.js';
import { passesRules } from './rules.js';

/** What one scenario led to. */
export interface Played {
  scenario: Scenario;
  mails: Traffic['mails'];
  /** Each group and cause once, as it was first published. */
  published: Note[];
  /** What examinations found and the mail rules held back. */
  unmailed: Note[];
  /** What went to the bus. */
  busEvents: Traffic['events'];
  events: number;
  /** How many events no rule passes. */
  filtered: number;
  notChecked: string[];
}

function timeOf({ event }: ScenarioEvent): Instant | undefined {
  return typeof event.time === 'string' ? toInstant(event.time) : undefined;
}

/** The account and Region that the stack would be deployed in. */
function homeOf({ moments }: Scenario): { account: string; region: string } {
  const events = moments.flatMap((moment) => moment.events.map(({ event }) => event));
  const own = events.find(({ source }) => source === AUTO_SCALING_SOURCE);
  const [, , , region, account] = moments.at(-1)?.answers.AutoScalingGroups?.[0]?.AutoScalingGroupARN?.split(':') ?? [];
  const first = (...values: unknown[]): string =>
    values.find((value): value is string => typeof value === 'string' && value !== '') ?? 'unknown';
  return {
    account: first(own?.account, account, events[0]?.account),
    region: first(own?.region, region, events[0]?.region),
  };
}

async function deliver(stack: LocalStack, { file, event }: ScenarioEvent, notChecked: Set<string>): Promise<void> {
  if (event['detail-type'] !== SCHEDULED) stack.queue.push(JSON.stringify(event));
  else {
    await stack.sweep().catch((error: unknown) => {
      if (!(error instanceof ReadFailure)) throw error;
      notChecked.add('groups with no event, which only the sweep finds (the scenario has no AutoScalingGroups)');
    });
  }
  while (stack.queue.length > 0) {
    if ((await stack.examine(stack.queue.splice(0, 10))).length > 0) throw stack.traffic.errors.at(-1);
  }
  const [malformed] = stack.traffic.deadLetters.splice(0);
  if (malformed)
    throw new UserError(
      `${file}: a "${event['detail-type']}" event cannot be read: ${malformed.reason}. Fix or remove it.`,
    );
}

const keyOf = ({ subject, cause }: Note): string => JSON.stringify([subject, cause]);

/** Feeds a scenario's events, as given, to the real handlers. The clock is the latest event time so far. */
export async function play(scenario: Scenario, options: Partial<Options>): Promise<Played> {
  const events = scenario.moments.flatMap((moment) => moment.events);
  let now = events.map(timeOf).find((time) => time !== undefined) ?? scenario.time ?? Date.now();
  let answers: Answers = {};
  let filtered = 0;
  const seen = new Map<string, Note>();
  const notChecked = new Set<string>();
  const stack = localStack({
    account: embeddedAccount(() => answers),
    config: { ...options, ...homeOf(scenario) },
    clock: () => now,
    looked({ diagnosis }) {
      for (const note of diagnosis.notes) seen.set(keyOf(note), note);
      for (const what of diagnosis.notChecked) notChecked.add(what);
    },
  });

  for (const moment of scenario.moments) {
    answers = moment.answers;
    for (const one of moment.events) {
      if (timeOf(one) === undefined)
        notChecked.add(`the time of an event in ${one.file} (it is not a date, so the clock did not move)`);
      now = Math.max(now, timeOf(one) ?? now);
      if (one.event['detail-type'] === SCHEDULED || passesRules(one.event)) await deliver(stack, one, notChecked);
      else filtered += 1;
    }
  }

  const { records } = await readGroups(stack.services.table);
  const folded = records.flatMap(({ value }) => value.outbox).length;
  if (folded > 0)
    notChecked.add(`${counted(folded, 'mail')} held for a digest (the scenario ends before the next sweep)`);
  const details = stack.traffic.events
    .filter(({ type }) => type === NOTE_EVENT)
    .map(({ detail }) => JSON.parse(detail));
  const published = distinctBy(
    details.map(({ schema: _schema, notice: _notice, ...note }): Note => note),
    keyOf,
  );
  for (const note of published) seen.delete(keyOf(note));
  return {
    scenario,
    mails: stack.traffic.mails,
    busEvents: stack.traffic.events,
    published,
    unmailed: [...seen.values()],
    events: events.length,
    filtered,
    notChecked: distinct(notChecked),
  };
}
