import { hasTrait } from '../../core/causes/catalogue.js';
import type { Diagnosed } from '../../core/diagnosis/diagnosed.js';
import { isOtherFault } from '../../core/diagnosis/identity.js';
import { SEVERITY_RANK } from '../../core/model/note.js';
import { type Instant, SECOND } from '../../core/model/time.js';
import type { MailTimings } from '../../core/stack/config.js';
import type { Ending } from '../mail/closing-mail.js';
import { advanceToClose } from './closing.js';
import type { Incident, ToldFault } from './record.js';
import type { Sighting } from './sighting.js';

/** One mail's worth of news. The items that prompted it come first. */
export type News =
  | { kind: 'opened' | 'updated' | 'reminder' | 'notice'; items: Diagnosed[]; incident?: Incident }
  | { kind: 'closed'; ending: Ending; incident: Incident };

/** With no `incident`, it is over or never began. */
export interface IncidentStep {
  incident?: Incident;
  news?: News;
}

const MOST_TOLD = 30;

export function isOngoing({ mail }: Diagnosed): boolean {
  return mail === 'at-once' || mail === 'if-lasting';
}

/** Whether the item is this fault: itself, a later stage of it, or its bare message when the facts cannot be read. */
function isSame(item: Diagnosed, fault: ToldFault): boolean {
  if (item.key === fault.key) return true;
  if (item.occurrence !== undefined && item.occurrence === fault.occurrence) return true;
  return item.note.basis !== 'confirmed' && item.note.cause === fault.heard;
}

function toTold({ key, occurrence, heard, identity, note }: Diagnosed): ToldFault {
  return { key, occurrence, heard, identity, cause: note.cause, severity: note.severity, headline: note.headline };
}

/** Adds faults to the told ones. One that is there keeps its place, and the worse of its two severities. */
function withTold(told: readonly ToldFault[], faults: readonly ToldFault[]): ToldFault[] {
  const byKey = new Map(told.map((fault) => [fault.key, fault]));
  for (const fault of faults) {
    byKey.set(fault.key, byKey.get(fault.key)?.severity === 'error' ? { ...fault, severity: 'error' } : fault);
  }
  return [...byKey.values()].slice(-MOST_TOLD);
}

function withIdentities(told: readonly ToldFault[], showing: readonly Diagnosed[]): ToldFault[] {
  return told.map((fault) => ({
    ...fault,
    identity: fault.identity ?? showing.find(({ key }) => key === fault.key)?.identity,
  }));
}

/** The leads, behind their root causes if they are only symptoms; then every other fault; then the advice. */
function forMail(leads: readonly Diagnosed[], all: readonly Diagnosed[]): Diagnosed[] {
  const roots = leads.every((item) => item.symptom) ? all.filter((item) => isOngoing(item) && !item.symptom) : [];
  return [...new Set([...roots, ...leads, ...all.filter(isOngoing), ...all.filter(({ mail }) => mail === 'advice')])];
}

/** When the last of these faults goes from age alone. Nothing if one of them stays until it is fixed. */
function lapseOf(faults: readonly Diagnosed[]): Instant | undefined {
  const times = faults.flatMap(({ expiresAt }) => expiresAt ?? []);
  return times.length === faults.length ? Math.max(...times) : undefined;
}

/** Counts new failures, and starts or stops the clock of each fault that may clear. */
function tracked(before: Incident | undefined, { diagnosis }: Sighting, now: Instant): Incident {
  const { items, failing } = diagnosis;
  const failingSince = Math.min(now, failing?.since ?? now);
  const incident = before ?? {
    openedAt: failingSince,
    waiting: [],
    told: [],
    reminders: 0,
    failedLaunches: 0,
    countedTo: -1,
  };
  const fresh = (failing?.times ?? []).filter((time) => time > incident.countedTo);
  const waiting = items
    .filter(({ mail, note }) => mail === 'if-lasting' && note.severity === 'error')
    .map(({ key, note }) => {
      const seen = incident.waiting.find((one) => one.key === key)?.since ?? now;
      // In a mailed incident the run of failures may be the told fault's, so a new fault starts its own clock.
      const dated = hasTrait(note.cause, 'failsLaunches') && incident.mailedAt === undefined;
      return { key, since: dated ? Math.min(seen, failingSince) : seen };
    });
  return {
    ...incident,
    waiting,
    failedLaunches: incident.failedLaunches + fresh.length,
    countedTo: Math.max(incident.countedTo, ...fresh),
  };
}

/** Whether a fault has grown worse since the last mail. */
function isWorse({ note, heard }: Diagnosed, incident: Incident, { group, stuck }: Sighting): boolean {
  // With the group unread every fault counts as an error, which proves nothing.
  if (typeof group !== 'object') return false;
  if (incident.told.every(({ severity }) => SEVERITY_RANK[note.severity] > SEVERITY_RANK[severity])) return true;
  // A failed deploy is an error already. It is news again when it starts to cost capacity.
  return heard !== undefined && stuck && !incident.toldShort;
}

/** Whether someone changed the launch since the last mail, and it now fails in the same way over something else. */
function isFailedRepair(
  { key, identity, heard }: Diagnosed,
  { told, mailedAt = 0 }: Incident,
  { changedAt = 0 }: Sighting,
  now: Instant,
): boolean {
  const changed = heard !== undefined && changedAt > mailedAt && changedAt <= now;
  return changed && told.some((fault) => fault.key === key && isOtherFault(fault.identity ?? {}, identity));
}

/** The faults that call for a mail now. */
function newFaults(incident: Incident, sighting: Sighting, now: Instant, timings: MailTimings): Diagnosed[] {
  const isDue = (key: string): boolean =>
    sighting.group === 'unreadable' ||
    incident.waiting.some((one) => one.key === key && now - one.since >= timings.lastingSeconds * SECOND);
  const due = sighting.diagnosis.items.filter(
    ({ mail, key }) => mail === 'at-once' || (mail === 'if-lasting' && isDue(key)),
  );
  if (incident.mailedAt === undefined) return due;
  const isUntold = (item: Diagnosed): boolean => !item.symptom && !incident.told.some((fault) => isSame(item, fault));
  return due.filter(
    (item) => isUntold(item) || isWorse(item, incident, sighting) || isFailedRepair(item, incident, sighting, now),
  );
}

/** One step in the life of an incident on a group that is running: open, update, remind, or close. */
export function advanceIncident(
  before: Incident | undefined,
  sighting: Sighting,
  now: Instant,
  timings: MailTimings,
): IncidentStep {
  const {
    group,
    diagnosis: { items },
  } = sighting;
  const ongoing = items.filter(isOngoing);
  if (before?.mailedAt === undefined && ongoing.length === 0) return {};
  const incident = tracked(before, sighting, now);
  const troubled = { ...incident, clearSince: undefined, calmSince: undefined };

  const leads = newFaults(incident, sighting, now, timings);
  if (leads.length > 0) {
    const next: Incident = {
      ...troubled,
      told: withTold(incident.told, ongoing.map(toTold)),
      mailedAt: now,
      toldShort: incident.toldShort || typeof group !== 'object' || group.ready < group.desired,
      unread: sighting.unread,
      lapsesAt: lapseOf(ongoing),
    };
    const kind = incident.mailedAt === undefined ? 'opened' : 'updated';
    return { incident: next, news: { kind, items: forMail(leads, items), incident: next } };
  }
  if (incident.mailedAt === undefined) return { incident };

  const showing = items.filter(
    (item) => item.note.severity !== 'info' && incident.told.some((fault) => isSame(item, fault)),
  );
  if (showing.length === 0) return advanceToClose(incident, sighting, now, timings);
  // A symptom that outlives its root must not then pass for a new fault. It was not mailed, so not as an error.
  const symptoms = ongoing
    .filter(({ symptom }) => symptom)
    .map((item): ToldFault => ({ ...toTold(item), severity: 'warning' }));
  const told = withTold(withIdentities(incident.told, showing), symptoms);
  const next = { ...troubled, told, lapsesAt: lapseOf(showing) };
  const silence = incident.reminders === 0 ? timings.firstReminderSeconds : timings.laterReminderSeconds;
  if (now - incident.mailedAt < silence * SECOND) return { incident: next };
  const reminded = { ...next, mailedAt: now, reminders: incident.reminders + 1 };
  return { incident: reminded, news: { kind: 'reminder', items: forMail(showing, items), incident: reminded } };
}
