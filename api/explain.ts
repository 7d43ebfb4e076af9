import { hasTrait } from '../core/causes/catalogue.js';
import { unknown } from '../core/causes/unknown.js';
import { type Diagnosis, diagnose } from '../core/diagnosis/diagnose.js';
import type { Diagnosed } from '../core/diagnosis/diagnosed.js';
import { ranked } from '../core/diagnosis/rank.js';
import { recognise, withoutEncodedMessage } from '../core/diagnosis/recognise.js';
import type { Dialect } from '../core/model/dialect.js';
import { distinct } from '../core/model/lists.js';
import type { Report } from '../core/model/note.js';
import { nothingObserved } from '../core/model/observed.js';
import { emptySnapshot } from '../core/model/snapshot.js';
import type { Instant } from '../core/model/time.js';
import { counted } from '../core/text/words.js';
import { type Input, notText } from '../readers/input/read-text.js';
import { UserError } from '../readers/input/user-error.js';
import { type Message, messagesIn } from '../readers/log/messages.js';
import { dialectIn, regionOfZoneIn } from '../readers/log/place.js';
import { distinctFaults, PASSING_ID } from './distinct-faults.js';

export interface ExplainOptions {
  /** How to write fixes, unless the text shows its tool. The default is Terraform. */
  dialect?: Dialect;
  /** The Region for commands in fixes, unless the text shows one. */
  region?: string;
}

/** Nobody reads more notes than this about one cause, and each costs a search for substitutes. */
export const MOST_PER_CAUSE = 50;

function distinctMessages(text: string): { messages: Message[]; skipped: string[] } {
  const kept = new Map<string, Map<string, Message>>();
  const skipped = new Map<string, number>();
  for (const message of messagesIn(text)) {
    const { cause, subject } = message;
    const same = kept.get(cause.id) ?? new Map<string, Message>();
    kept.set(cause.id, same);
    const words = (message.quotation ?? message.readings.join()).replace(PASSING_ID, '');
    const key = [subject.group, subject.address, subject.file, subject.line, words].join('\n');
    if (same.has(key)) continue;
    if (same.size < MOST_PER_CAUSE) same.set(key, message);
    else skipped.set(cause.id, (skipped.get(cause.id) ?? 0) + 1);
  }
  return {
    messages: [...kept.values()].flatMap((same) => [...same.values()]),
    skipped: [...skipped].map(
      ([id, count]) =>
        `${counted(count, 'more message')} of ${id} (the first ${MOST_PER_CAUSE} different ones are read)`,
    ),
  };
}

type Judged = Pick<Diagnosis, 'items' | 'notChecked'>;

function judge(message: Message, dialect: Dialect, { region }: ExplainOptions, now: Instant): Judged {
  const { cause, zone, subnet, readings, quotation } = message;
  const subject = { ...message.subject, region: message.subject.region ?? regionOfZoneIn(quotation ?? '') ?? region };
  const text = readings.find((one) => (recognise(one)?.cause ?? unknown) === cause) ?? readings[0] ?? '';
  const observed = { ...nothingObserved(), failures: [{ message: text, zone, subnet }] };
  const { items, notChecked } = diagnose({ ...emptySnapshot('text', subject, dialect), observed }, now);
  const withQuotation = (item: Diagnosed): Diagnosed => {
    const awsSaid = hasTrait(item.note.cause, 'inDeployCode')
      ? undefined
      : quotation && withoutEncodedMessage(quotation);
    return { ...item, note: { ...item.note, awsSaid } };
  };
  // Only a sign of a failed launch may end in "unknown".
  const kept = items.filter(({ note }) => note.cause !== 'unknown' || cause === unknown);
  return { items: kept.map(withQuotation), notChecked };
}

/** One note for each distinct fault in pasted text, root causes first. */
export function explainText(text: string, options: ExplainOptions, now: Instant): Report {
  const { messages, skipped } = distinctMessages(text);
  const overall = dialectIn(text);
  const judged = messages.map((message) => {
    // The CDK prints CloudFormation's events, so only the rest of the log tells the two apart.
    const byCdk = message.dialect === 'cloudformation' && [overall, options.dialect].includes('cdk');
    const dialect = byCdk ? 'cdk' : (message.dialect ?? overall ?? options.dialect ?? 'terraform');
    return judge(message, dialect, options, now);
  });
  const faults = distinctFaults(judged.flatMap(({ items }) => items));
  return {
    schema: 1,
    notes: ranked(faults).map(({ note }) => note),
    notChecked: distinct([...judged.flatMap(({ notChecked }) => notChecked), ...skipped]),
  };
}

/** As `explainText`, but refuses input that cannot hold a message: "nothing found" would read as an all-clear. */
export function explainInput({ name, text }: Input, options: ExplainOptions): Report {
  if (text.trim() === '') {
    throw new UserError(
      `${name}: empty. Give the error's text. Terraform prints its errors on standard error: save them with 2> apply.log.`,
    );
  }
  const report = explainText(text, options, Date.now());
  // A log may hold a stray NUL, so this is judged only when nothing was found.
  if (report.notes.length === 0 && text.includes('\0')) throw notText(name);
  return report;
}
