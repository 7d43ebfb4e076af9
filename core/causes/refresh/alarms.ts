import { type Action, aws } from '../../model/action.js';
import { factOf, lookUp } from '../../model/fact.js';
import { type Refresh, stoppedAt } from '../../model/refresh.js';
import type { Alarm } from '../../model/resources.js';
import type { Snapshot } from '../../model/snapshot.js';
import { type Instant, MINUTE } from '../../model/time.js';
import { clockTime, listed, quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';
import { reasonOf, type StoppedDeploy } from './episodes.js';

export type NamedAlarm = Alarm & { name: string };

/** Those of the named alarms that are known to be in one of these states. */
export function alarmsIn(snapshot: Snapshot, names: readonly string[], ...states: string[]): NamedAlarm[] {
  return names.flatMap((name) => {
    const alarm = lookUp(snapshot.alarms, name);
    return alarm && states.includes(alarm.state) ? [{ ...alarm, name }] : [];
  });
}

export function unreadAlarms(snapshot: Snapshot, refresh: Refresh): string[] {
  return refresh.preferences.alarms.filter((name) => factOf(snapshot.alarms, name).state === 'unreadable');
}

/** Those that were in this state already when the refresh stopped. One that changed later did not stop it. */
export function alarmsAtEnd(snapshot: Snapshot, refresh: Refresh, state: string): NamedAlarm[] {
  const stopped = stoppedAt(refresh) ?? Number.POSITIVE_INFINITY;
  return alarmsIn(snapshot, refresh.preferences.alarms, state).filter(
    ({ changedAt = 0 }) => changedAt <= stopped + MINUTE,
  );
}

/** The alarms that failed a refresh. `names` is empty when AWS blames an alarm and nothing shows which. */
export function blamedAlarms(
  snapshot: Snapshot,
  stopped: StoppedDeploy,
): { names: string[]; sure: boolean } | undefined {
  if (stopped.byPerson) return undefined;
  const { alarms } = stopped.refresh.preferences;
  const reason = reasonOf(stopped.refresh) ?? '';
  const firing = alarmsAtEnd(snapshot, stopped.refresh, 'ALARM');
  if (firing.length > 0) {
    // A reason that points at an instance is about something else, and the alarm may only be its effect.
    const sure = firing.some(({ changedAt }) => changedAt !== undefined) && !/For example:/i.test(reason);
    return { names: firing.map(({ name }) => name), sure: sure || /\balarm/i.test(reason) };
  }
  if (!/\balarm/i.test(reason) || /insufficient.data/i.test(reason)) return undefined;
  const mentioned = alarms.filter((name) => reason.includes(name));
  return { names: mentioned.length > 0 || alarms.length > 1 ? mentioned : alarms, sure: true };
}

/** `alarm "a"`, `alarms "a" and "b"`, or `an alarm`. */
export function alarmWords(names: readonly string[]): string {
  return names.length === 0 ? 'an alarm' : `alarm${names.length > 1 ? 's' : ''} ${listed(names.map(quoted), 3)}`;
}

export function stateSentence({ name, state, changedAt }: NamedAlarm, now: Instant): string {
  return changedAt === undefined
    ? `Alarm ${quoted(name)} is in state ${state}.`
    : `Alarm ${quoted(name)} has been in state ${state} since ${clockTime(changedAt, now)}.`;
}

export function alarmHistoryFix(names: readonly string[], summary: string): FixDraft {
  const command = (name?: string): Action =>
    aws('cloudwatch describe-alarm-history', {
      'alarm-name': name,
      'alarm-types': ['MetricAlarm', 'CompositeAlarm'],
      'history-item-type': 'StateUpdate',
      'max-items': 5,
    });
  return { summary, actions: names.length > 0 ? names.slice(0, 3).map(command) : [command()] };
}
