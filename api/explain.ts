import { findCause } from '../core/causes/catalogue.js';
import { unknown } from '../core/causes/unknown.js';
import { diagnose } from '../core/diagnosis/diagnose.js';
import { recognise, withoutBlob } from '../core/diagnosis/recognise.js';
import { familyOf } from '../core/model/cause-ids.js';
import type { Dialect } from '../core/model/dialect.js';
import { distinct } from '../core/model/lists.js';
import { type Note, type Report, SEVERITY_RANK, type Subject } from '../core/model/note.js';
import { nothingObserved } from '../core/model/observed.js';
import { emptySnapshot } from '../core/model/snapshot.js';
import type { Instant } from '../core/model/time.js';
import { counted } from '../core/text/words.js';
import { CLOSER } from '../readers/log/hits.js';
import { type Message, messagesIn } from '../readers/log/messages.js';
import { dialectIn, regionOfZoneIn } from '../readers/log/place.js';

export interface ExplainOptions {
  /** These two apply where the text does not show its own. */
  dialect?: Dialect;
  region?: string;
  now: Instant;
}

/** Nobody reads more notes than this about one cause, and each costs a search for substitutes. */
export const MOST_PER_CAUSE = 50;

/** Ids that differ between repeats of one fault. */
const PASSING_ID = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?:i|sir)-[\da-z]{8,17})\b/g;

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

function judge(message: Message, dialect: Dialect, { region, now }: ExplainOptions): Omit<Report, 'schema'> {
  const { cause, zone, subnet, readings, quotation } = message;
  const subject = { ...message.subject, region: message.subject.region ?? regionOfZoneIn(quotation ?? '') ?? region };
  const text = readings.find((one) => (recognise(one)?.cause ?? unknown) === cause) ?? readings[0] ?? '';
  const observed = { ...nothingObserved(), failures: [{ message: text, zone, subnet }] };
  const { notes, notChecked } = diagnose({ ...emptySnapshot('text', subject, dialect), observed }, now);
  const awsSaid = (note: Note): string | undefined =>
    // Deploy code is judged by Terraform or the CDK.
    familyOf(note.cause) === 'deploy' ? undefined : quotation && withoutBlob(quotation);
  return {
    // Only a sign of a failed launch may end in "unknown".
    notes: notes
      .filter((note) => note.cause !== 'unknown' || cause === unknown)
      .map((note) => ({ ...note, awsSaid: awsSaid(note) })),
    notChecked,
  };
}

function agree<T>(a: T | undefined, b: T | undefined): boolean {
  return a === undefined || b === undefined || JSON.stringify(a) === JSON.stringify(b);
}

/** The CDK calls one resource by its path, Web/ASG, and by its logical id, WebASG46ED3070. */
function resourceOf({ address }: Subject): string | undefined {
  return address?.replaceAll('/', '').replace(/[\dA-F]{8}$/, '');
}

/** Text that names no group may be about any. */
function mayShareGroup({ subject: a }: Note, { subject: b }: Note): boolean {
  const fields = ['group', 'account', 'region', 'file', 'line'] as const;
  return fields.every((field) => agree(a[field], b[field])) && agree(resourceOf(a), resourceOf(b));
}

function reasonIn({ awsSaid = '' }: Note): string {
  return awsSaid.replace(CLOSER, '').replace(PASSING_ID, '').replace(/\W/g, '');
}

/** A message cut short lacks some facts of the whole one, and contradicts none. */
function isSameFault(a: Note, b: Note): boolean {
  if (a.cause !== b.cause || !mayShareGroup(a, b)) return false;
  if (a.cause === 'unknown') return reasonIn(a).includes(reasonIn(b)) || reasonIn(b).includes(reasonIn(a));
  if (familyOf(a.cause) === 'wait' || familyOf(a.cause) === 'refresh') return true;
  return a.headline === b.headline || Object.keys(a.facts).every((name) => agree(a.facts[name], b.facts[name]));
}

function detailOf({ facts, subject }: Note): number {
  return Object.keys(facts).length * 10 + Object.values(subject).filter(Boolean).length;
}

function oneForEachFault(notes: Note[]): Note[] {
  const faults: Note[] = [];
  for (const note of notes) {
    const at = faults.findIndex((fault) => isSameFault(fault, note));
    const earlier = faults[at];
    if (!earlier) faults.push(note);
    else if (detailOf(note) > detailOf(earlier)) faults[at] = note;
  }
  return faults;
}

function isExplainedBy(note: Note, root: Note): boolean {
  if (root.cause === note.cause || root.severity === 'info' || !mayShareGroup(note, root)) return false;
  // A bare "Launching EC2 instance failed" is often the title of the report that holds the real message.
  if (note.cause === 'unknown') return reasonIn(note) === '' && familyOf(root.cause) === 'launch';
  // CloudFormation also counts a FAILURE signal as a SUCCESS that never came.
  if (note.cause === 'signal-timeout' && root.cause === 'signal-failure') return true;
  return findCause(note.cause)?.symptomOf?.some((id) => id === root.cause || id === familyOf(root.cause)) ?? false;
}

/** Errors lead. Among them: named roots, then what is not understood, then symptoms whose root is not in the text. */
function rankOf({ cause, severity }: Note): number {
  const isSymptom = familyOf(cause) !== 'launch' && findCause(cause)?.symptomOf !== undefined;
  return -10 * SEVERITY_RANK[severity] + (isSymptom ? 2 : cause === 'unknown' ? 1 : 0);
}

/** One note for each distinct fault in pasted text, root causes first. */
export function explainText(text: string, options: ExplainOptions): Report {
  const { messages, skipped } = distinctMessages(text);
  const overall = dialectIn(text);
  const judged = messages.map((message) => {
    // The CDK prints CloudFormation's events, so only the rest of the log tells the two apart.
    const byCdk = message.dialect === 'cloudformation' && [overall, options.dialect].includes('cdk');
    return judge(message, byCdk ? 'cdk' : (message.dialect ?? overall ?? options.dialect ?? 'terraform'), options);
  });
  const faults = oneForEachFault(judged.flatMap(({ notes }) => notes));
  const isSymptom = (note: Note): boolean =>
    faults.some((root) => isExplainedBy(note, root) && !isExplainedBy(root, note));
  return {
    schema: 1,
    notes: faults.filter((note) => !isSymptom(note)).sort((a, b) => rankOf(a) - rankOf(b)),
    notChecked: distinct([...judged.flatMap(({ notChecked }) => notChecked), ...skipped]),
  };
}
