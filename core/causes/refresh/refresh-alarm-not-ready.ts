import { aws } from '../../model/action.js';
import { isAbsent } from '../../model/fact.js';
import type { Snapshot } from '../../model/snapshot.js';
import { type Instant, MINUTE } from '../../model/time.js';
import { capitalised, quoted } from '../../text/words.js';
import type { Cause, Finding, FixDraft } from '../cause.js';
import { ROOT_CAUSES } from './aftermath.js';
import { alarmsAtEnd, alarmsIn, alarmWords, blamedAlarms, type NamedAlarm, stateSentence } from './alarms.js';
import { newestStoppedDeploy, runningRefresh } from './episodes.js';
import { haltingAlarms } from './holds.js';
import { preferenceFix, stopFix } from './refresh-fixes.js';
import { atPercent, fleetSentences, refreshFacts } from './sentences.js';

const MUST_BE_OK = 'AWS starts a refresh only when each of its alarms is OK.';
const STARTS_EMPTY = 'A new alarm is in state INSUFFICIENT_DATA until its metric has data.';
const HALTS = 'A refresh replaces no instance while one of its alarms has no data.';

function namesOf(alarms: NamedAlarm[]): string[] {
  return alarms.map(({ name }) => name);
}

function dataFix(names: string[]): FixDraft {
  return {
    summary:
      'See which metric the alarm reads. If that metric has no data when the service is healthy, set the alarm to treat missing data as notBreaching.',
    actions: [
      aws('cloudwatch describe-alarms', {
        'alarm-names': names,
        'alarm-types': ['MetricAlarm', 'CompositeAlarm'],
      }),
    ],
  };
}

function beforeDeploy(snapshot: Snapshot, now: Instant): Finding | undefined {
  const { refresh, newAlarms = [], unresolved = [] } = snapshot.deploy ?? {};
  if (!refresh) return undefined;
  const alarms = unresolved.includes('refreshAlarms') ? [] : refresh.preferences.alarms;
  const unready = alarmsIn(snapshot, alarms, 'ALARM', 'INSUFFICIENT_DATA');
  const missing = alarms.filter((name) => isAbsent(snapshot.alarms, name) && !newAlarms.includes(name));
  const names = [...namesOf(unready), ...missing];
  if (names.length > 0) {
    return {
      headline: `the refresh cannot start before ${alarmWords(names)} ${names.length > 1 ? 'are' : 'is'} OK`,
      evidence: [
        ...unready.map((alarm) => stateSentence(alarm, now)),
        ...missing.map((name) => `Alarm ${quoted(name)} was not found.`),
        MUST_BE_OK,
      ],
      facts: { alarms: names },
      fixes: [{ ...dataFix(names), summary: 'Deploy only when each alarm exists and is OK.' }],
      severity: 'warning',
    };
  }
  const fresh = newAlarms.filter((name) => alarmsIn(snapshot, [name], 'OK').length === 0);
  if (fresh.length === 0) return undefined;
  return {
    headline: `a refresh cannot start in the same deploy that creates ${alarmWords(fresh)}`,
    evidence: [MUST_BE_OK, STARTS_EMPTY, 'Nothing is wrong if the alarm exists already, or if the group is new too.'],
    facts: { alarms: fresh },
    fixes: [{ summary: 'Deploy the alarm first. Change the launch template in a later deploy, once the alarm is OK.' }],
    severity: 'info',
  };
}

function whileRunning(snapshot: Snapshot, now: Instant): Finding | undefined {
  const running = runningRefresh(snapshot, now);
  const halting = running ? haltingAlarms(snapshot, running, now) : [];
  if (!running || halting.length === 0) return undefined;
  const { refresh, key, backwards } = running;
  const names = namesOf(halting);
  const { alarms } = refresh.preferences;
  // A metric often misses a period or two while instances are swapped.
  const lasting = halting.some(({ changedAt = 0 }) => now - changedAt >= 5 * MINUTE);
  return {
    headline: `the ${backwards ? 'rollback' : 'refresh'} is halted: ${alarmWords(names)} ${names.length > 1 ? 'have' : 'has'} no data`,
    evidence: [
      ...halting.map((alarm) => stateSentence(alarm, now)),
      `${HALTS} Refresh ${refresh.id} is waiting${atPercent(refresh.percentage)}, and continues when the alarm is OK.`,
      ...fleetSentences(snapshot, refresh),
    ],
    facts: { ...refreshFacts(snapshot, refresh).facts, alarms: names },
    fixes: [
      dataFix(names),
      preferenceFix(snapshot, 'Leave the alarm out until it has data. The alarm then does not protect the refresh.', [
        { setting: 'refreshAlarms', from: alarms, to: alarms.filter((name) => !names.includes(name)) },
      ]),
      ...(backwards ? [] : [stopFix(snapshot, 'To stop this deploy')]),
    ],
    outlook: 'may-clear',
    severity: 'error',
    mail: lasting ? 'at-once' : 'if-lasting',
    key,
    awsSaid: refresh.reason,
  };
}

function afterFailure(snapshot: Snapshot, now: Instant): Finding | undefined {
  const stopped = newestStoppedDeploy(snapshot, now);
  if (!stopped || stopped.byPerson || blamedAlarms(snapshot, stopped)) return undefined;
  const { refresh, expiresAt } = stopped;
  const empty = alarmsAtEnd(snapshot, refresh, 'INSUFFICIENT_DATA');
  if (empty.length === 0) return undefined;
  const names = namesOf(empty);
  return {
    headline: `the refresh failed while ${alarmWords(names)} had no data`,
    evidence: [
      ...empty.map((alarm) => stateSentence(alarm, now)),
      HALTS,
      `${capitalised(alarmWords(names))} must be OK before another refresh can start.`,
    ],
    facts: { ...refreshFacts(snapshot, refresh).facts, alarms: names },
    fixes: [dataFix(names)],
    basis: 'suspected',
    severity: 'error',
    mail: 'at-once',
    key: refresh.id,
    expiresAt,
  };
}

export const refreshAlarmNotReady = {
  id: 'refresh-alarm-not-ready',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      'An alarm of the refresh is not OK. AWS then refuses to start the refresh, and halts a running one while the alarm has no data. A new alarm starts with no data.',
    confirm: "The alarms' states are read. Before a deploy, an alarm that the same code creates gives an info note.",
    fix: 'Deploy the alarm first and wait until it is OK. If its metric has no data when the service is healthy, treat missing data as not breaching.',
  },
  sentences: [
    /CloudWatch monitor (?:is in|has|does not)/i,
    /instance refresh (?:cannot|can't) start\b/i,
    /\balarms?\b[^.]{0,160}?\b(?:start|starting) (?:an |the )?instance refresh/i,
    /\brefresh\b[^.]{0,200}?INSUFFICIENT_DATA/i,
    /Waiting for CloudWatch alarms? to have sufficient data/i,
  ],
  symptomOf: [...ROOT_CAUSES, 'refresh-blocked-by-protection'],

  inspect: (snapshot, now) => beforeDeploy(snapshot, now) ?? whileRunning(snapshot, now) ?? afterFailure(snapshot, now),

  explain: () => ({
    headline: 'the instance refresh cannot run while one of its alarms is not OK',
    evidence: [MUST_BE_OK, STARTS_EMPTY],
    fixes: [
      {
        summary:
          'If the alarm is new, deploy it alone first, and wait until it is OK. If it is firing, fix that first.',
      },
      {
        summary:
          'Then deploy again. Terraform has already updated the group, so its next plan is empty. With Terraform, start the refresh yourself, with the preferences in your code.',
      },
    ],
  }),
} satisfies Cause;
