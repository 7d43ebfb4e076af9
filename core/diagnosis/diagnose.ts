import { CATALOGUE } from '../causes/catalogue.js';
import type { MailRule } from '../causes/cause.js';
import { type CauseId, familyOf } from '../model/cause-ids.js';
import { ifKnown } from '../model/fact.js';
import { isShort, isStuck } from '../model/group.js';
import { distinct } from '../model/lists.js';
import { type Note, type Outlook, SEVERITY_RANK, type Severity } from '../model/note.js';
import { REFRESH_NEWS, refreshAtStake, stoppedAt } from '../model/refresh.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import { isIgnored } from '../model/tags.js';
import type { Instant } from '../model/time.js';
import { sortFailures } from './failures.js';
import { type Found, findAll } from './findings.js';
import { soundFixes } from './recheck.js';

/** A note, with what the mail rules need to know about it. */
export interface Diagnosed {
  note: Note;
  mail: MailRule;
  /** Names this occurrence: the cause, and the finding's own key if it has one. */
  key: string;
  /** The finding's own key. Faults that share one, such as a refresh's failure and its rollback, are one story. */
  occurrence?: string;
  /** The cause that AWS's message names, which the note falls back to if the facts cannot be read. */
  heard?: CauseId;
  /** Whether another note in the same diagnosis explains this one. */
  symptom: boolean;
  partial?: boolean;
  expiresAt?: Instant;
}

export interface Diagnosis {
  /** Root causes first, then their symptoms, then advice and info. */
  items: Diagnosed[];
  notes: Note[];
  notChecked: string[];
  /** Set when the facts contradict a current message: the time of its newest failure. */
  doubted?: Instant;
  /** The unbroken run of failed launches, if one is going on. */
  failing?: { count: number; since: Instant; times: Instant[] };
}

function severityOf({ finding }: Found, snapshot: Snapshot, refreshing: boolean): Severity {
  const group = groupOf(snapshot);
  if (finding.severity) return finding.severity;
  if (snapshot.origin !== 'account' || !group) return 'error';
  return isShort(group) || (refreshing && !finding.partial) ? 'error' : 'warning';
}

function mailRuleOf(
  { cause, finding, said }: Found,
  snapshot: Snapshot,
  severity: Severity,
  outlook: Outlook,
): MailRule {
  if (finding.mail) return finding.mail;
  if (severity === 'info') return 'never';
  const group = groupOf(snapshot);
  const harmful = said !== undefined || (!finding.partial && group !== undefined && isStuck(group));
  if (familyOf(cause.id) === 'launch' && !harmful) return 'advice';
  return outlook === 'needs-change' ? 'at-once' : 'if-lasting';
}

function toNote(found: Found, all: readonly Found[], snapshot: Snapshot, now: Instant, severity: Severity): Note {
  const { cause, finding, said, by } = found;
  const disguised = said !== undefined && said.cause !== cause.id;
  const ofRefresh = snapshot.launch.from === 'refresh' && familyOf(cause.id) === 'launch';
  const facts = Object.entries(finding.facts ?? {}).filter(([, value]) => value !== undefined);
  return {
    cause: cause.id,
    severity,
    outlook: finding.outlook ?? cause.outlook,
    basis: finding.basis ?? (by === 'inspection' ? 'confirmed' : 'message-only'),
    subject: snapshot.subject,
    headline: finding.headline,
    evidence: [
      ...finding.evidence,
      ...(disguised ? ["AWS's message does not name this cause. The account's own facts show it."] : []),
      ...(ofRefresh
        ? ["These launches use the instance refresh's desired configuration. The group may still show the old one."]
        : []),
    ],
    awsSaid: finding.awsSaid ?? said?.message,
    facts: { ...said?.values, ...Object.fromEntries(facts) },
    fixes: soundFixes(found, all, snapshot, now),
  };
}

/** Whether the note is about harm done, as opposed to advice or info. */
export function isFault({ mail }: Pick<Diagnosed, 'mail'>): boolean {
  return mail === 'at-once' || mail === 'if-lasting' || mail === 'once';
}

function isSymptom(own: Found, items: readonly Omit<Diagnosed, 'symptom'>[]): boolean {
  return items.some((other) => {
    const { cause } = other.note;
    const explains = own.cause.symptomOf?.some((root) => root === cause || root === familyOf(cause));
    return explains && cause !== own.cause.id && isFault(other);
  });
}

function rankOf(item: Diagnosed): number[] {
  const { severity, cause, awsSaid } = item.note;
  return [
    severity === 'info' ? 1 : 0,
    isFault(item) || severity === 'error' ? 0 : 1,
    item.symptom ? 1 : 0,
    -SEVERITY_RANK[severity],
    cause === 'unknown' ? 1 : 0,
    awsSaid ? 0 : 1,
    CATALOGUE.findIndex(({ id }) => id === cause),
  ];
}

function byRank(a: Diagnosed, b: Diagnosed): number {
  const other = rankOf(b);
  return (
    rankOf(a)
      .map((rank, i) => rank - (other[i] ?? 0))
      .find((difference) => difference !== 0) ?? 0
  );
}

/** Judges a snapshot. It reads no clock and calls nothing, so the same snapshot always gives the same notes. */
export function diagnose(snapshot: Snapshot, now: Instant): Diagnosis {
  const failures = sortFailures(snapshot, now);
  const refresh = refreshAtStake(ifKnown(snapshot.refreshes), ifKnown(snapshot.activities) ?? [], now);
  const stopped = refresh && stoppedAt(refresh);
  const { found: all, doubted } = findAll(snapshot, now, failures);
  const shown = all.filter(({ cause }) => !isIgnored(groupOf(snapshot)?.tags, cause.id));

  const judged = shown.map((found) => {
    const { cause, finding } = found;
    const note = toNote(found, all, snapshot, now, severityOf(found, snapshot, refresh !== undefined));
    const lapses = stopped !== undefined && familyOf(cause.id) === 'launch' ? stopped + REFRESH_NEWS : undefined;
    const mail = mailRuleOf(found, snapshot, note.severity, note.outlook);
    const key = finding.key === undefined ? cause.id : `${cause.id} ${finding.key}`;
    return {
      found,
      note,
      mail,
      key,
      occurrence: finding.key,
      heard: found.said?.cause,
      partial: finding.partial,
      expiresAt: finding.expiresAt ?? lapses,
    };
  });
  const items = judged.map(({ found, ...item }) => ({ ...item, symptom: isSymptom(found, judged) })).sort(byRank);

  const group = groupOf(snapshot);
  const unexplained =
    group && isStuck(group) ? doubted.filter((said) => !all.some((found) => found.said === said)) : [];
  const times = failures.run.flatMap(({ startedAt }) => startedAt ?? []);
  const since = times.at(-1);
  return {
    items,
    notes: items.map(({ note }) => note),
    notChecked: distinct([
      ...snapshot.notChecked,
      ...shown.flatMap(({ finding }) => finding.notChecked ?? []),
      ...unexplained.map(
        ({ message }) => `whether launches work again. Today's settings no longer show this failure: ${message}`,
      ),
    ]),
    doubted: doubted[0] && (doubted[0].failures[0]?.startedAt ?? now),
    failing: since === undefined ? undefined : { count: times.length, since, times },
  };
}
