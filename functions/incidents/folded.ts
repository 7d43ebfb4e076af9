import { known } from '../../core/model/fact.js';
import { capacityOf, type Group, isShort } from '../../core/model/group.js';
import { stateWords } from '../../core/text/group-state.js';
import type { DigestEntry } from '../mail/digest-mail.js';
import type { Outcome } from './outbox.js';
import type { GroupRecord, Incident, Notice } from './record.js';
import { shareOf } from './worse.js';

/** Whether a newer notice has closed the incident that this one is about. */
function isClosedSince(notice: Notice, { outbox }: GroupRecord): boolean {
  return notice.kind !== 'notice' && outbox.some(({ kind, at }) => kind === 'closed' && at > notice.at);
}

/** A folded notice as it stands when its digest goes out. `group` is from the sweep's own listing. */
export function toDigestEntry(notice: Notice, record: GroupRecord, group: Group | undefined): DigestEntry {
  const { kind, severity, causes, brief } = notice;
  const share = group ? shareOf(capacityOf(group)) : (brief.share ?? 1);
  const entry = { subject: record.subject, cause: causes[0], share };
  if (kind === 'closed') return { ...entry, status: 'closed', brief };

  const state = group ? stateWords({ group: known(group) }) : brief.state;
  const wasShort = (brief.share ?? 1) < 1;
  const { calmSince, loweredAt = Infinity } = record.incident ?? {};
  // A group whose autoscaler backs off is at capacity most of the time, and that was the news.
  const backsOff = loweredAt <= notice.at;
  const calm = group && !isShort(group) && !backsOff && (wasShort || calmSince !== undefined);
  if (isClosedSince(notice, record)) {
    const closing = record.outbox.findLast((other) => other.kind === 'closed');
    return { ...entry, status: 'closed', brief: { ...brief, state: closing?.brief.state ?? state, fix: undefined } };
  }
  return { ...entry, status: calm ? 'calm' : severity, brief: { ...brief, state } };
}

/** The incident, marked with whether only digests name it, after these outcomes of its notices. */
export function withDigested({ incident, outbox }: GroupRecord, outcomes: readonly Outcome[]): Incident | undefined {
  const own = outbox.find(({ kind, at }) => kind !== 'notice' && kind !== 'closed' && at === incident?.mailedAt);
  const outcome = outcomes.find(({ id }) => id === own?.id);
  if (!incident || !outcome) return incident;
  if (outcome.sent.includes('mail')) return { ...incident, digested: undefined };
  return outcome.folded && own?.kind === 'opened' ? { ...incident, digested: true } : incident;
}

/** After a digest has called the group no longer short, nobody holds it for an error. So the next one is news. */
export function toldAsCalm(incident: Incident | undefined, notice: Notice | undefined): Incident | undefined {
  if (!incident || notice === undefined || notice.at !== incident.mailedAt) return incident;
  return { ...incident, told: incident.told.map((fault) => ({ ...fault, severity: 'warning' })) };
}
