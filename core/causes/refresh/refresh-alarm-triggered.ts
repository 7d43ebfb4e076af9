import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import type { Cause, Finding } from '../cause.js';
import { ROOT_CAUSES, rollbackSentences, stopSentence } from './aftermath.js';
import { alarmHistoryFix, alarmsIn, alarmWords, blamedAlarms, stateSentence } from './alarms.js';
import { newestStoppedDeploy, reasonOf, runningRefresh } from './episodes.js';
import { firingAlarms } from './holds.js';
import { diagnoseFix, retryFix } from './refresh-fixes.js';
import { fleetSentences, refreshFacts } from './sentences.js';

const READ_HISTORY = "See what triggered the alarm, and compare that time with the new instances' logs.";
const WHEN_FIXED = 'When the fault is fixed and the alarm is OK';

function whileRunning(snapshot: Snapshot, now: Instant): Finding | undefined {
  const running = runningRefresh(snapshot, now);
  const firing = running ? firingAlarms(snapshot, running) : [];
  if (!running || firing.length === 0) return undefined;
  const { refresh, key } = running;
  const names = firing.map(({ name }) => name);
  return {
    headline: `${alarmWords(names)} fired, which fails the refresh`,
    evidence: [
      ...firing.map((alarm) => stateSentence(alarm, now)),
      `Refresh ${refresh.id} still shows ${refresh.status}. AWS fails it when it sees the alarm.`,
      ...rollbackSentences(snapshot, { refresh }, now),
      ...fleetSentences(snapshot, refresh),
    ],
    facts: { ...refreshFacts(snapshot, refresh).facts, alarms: names },
    fixes: [alarmHistoryFix(names, READ_HISTORY), retryFix(snapshot, refresh, WHEN_FIXED)],
    severity: 'error',
    // The rollback follows in a moment, and only then does its target show.
    mail: refresh.preferences.autoRollback ? 'if-lasting' : 'at-once',
    key,
  };
}

function afterFailure(snapshot: Snapshot, now: Instant): Finding | undefined {
  const stopped = newestStoppedDeploy(snapshot, now);
  const blamed = stopped && blamedAlarms(snapshot, stopped);
  if (!stopped || !blamed) return undefined;
  const { refresh, expiresAt } = stopped;
  const { names, sure } = blamed;
  // Once a rollback has begun, its own note tells of it.
  const aftermath =
    stopped.ending === 'failed'
      ? [...rollbackSentences(snapshot, stopped, now), ...fleetSentences(snapshot, refresh)]
      : [];
  return {
    headline: `${alarmWords(names)} failed the refresh`,
    evidence: [
      ...alarmsIn(snapshot, names, 'ALARM', 'OK', 'INSUFFICIENT_DATA').map((alarm) => stateSentence(alarm, now)),
      stopSentence(stopped, now),
      ...aftermath,
    ],
    facts: { ...refreshFacts(snapshot, refresh).facts, alarms: names },
    fixes: [
      alarmHistoryFix(names.length > 0 ? names : refresh.preferences.alarms, READ_HISTORY),
      retryFix(snapshot, refresh, WHEN_FIXED),
    ],
    basis: sure ? 'confirmed' : 'suspected',
    severity: 'error',
    mail: 'at-once',
    key: refresh.id,
    expiresAt,
    awsSaid: reasonOf(refresh),
  };
}

export const refreshAlarmTriggered = {
  id: 'refresh-alarm-triggered',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      "One of the refresh's CloudWatch alarms fired, which fails the refresh. Auto Scaling rolls it back if auto-rollback is on. A CloudFormation stack rolls back through a second refresh. Otherwise there is no rollback.",
    confirm: "The alarm was in state ALARM when the refresh stopped, or AWS's reason gives an alarm as the cause.",
    fix: 'Find what triggered the alarm, fix it, and deploy again once the alarm is OK.',
  },
  // AWS does not document its wording, so these take any sentence that ties a refresh's end to an alarm.
  sentences: [
    /\brefresh (?:\S{1,40} )?(?:has |was )?(?:failed|could not be completed\.?|rolled back)[^.]{0,120}?\balarms?\b(?!\. The instance refresh cannot start)/i,
    /\bRollback triggered (?:due to|because|by) [^.]{0,120}?\b(?:alarms?|CloudWatch monitor)\b/i,
    /\balarms? [^.]{0,80}?\binstance refresh (?:is|are|was|went) (?:in|into) (?:the )?ALARM\b(?!.{0,80}start)/i,
  ],
  symptomOf: ROOT_CAUSES,

  inspect: (snapshot, now) => whileRunning(snapshot, now) ?? afterFailure(snapshot, now),

  explain: () => ({
    headline: 'an alarm failed the instance refresh',
    evidence: [
      'Auto Scaling rolls it back only if auto-rollback is on. A CloudFormation stack rolls back through a second refresh.',
    ],
    fixes: [diagnoseFix('Find which alarm it was, and how many instances run each version.')],
  }),
} satisfies Cause;
