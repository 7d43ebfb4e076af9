import { isActive, type Refresh } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import type { Cause, Finding } from '../cause.js';
import { INSTANCE } from '../shared/patterns.js';
import { ROOT_CAUSES, rollbackSentences, stopSentence } from './aftermath.js';
import { blamedAlarms } from './alarms.js';
import { keyOf, reasonOf, type StoppedDeploy, unresolvedFailure } from './episodes.js';
import { diagnoseFix, retryFix } from './refresh-fixes.js';
import { atPercent, fleetSentences, refreshFacts } from './sentences.js';
import { searchForReason } from './unexplained.js';

/** While the next try runs, the failure is not fixed, and is no reason to stop waiting either. */
function whileRetrying(stopped: StoppedDeploy, later: Refresh, now: Instant): Finding {
  return {
    headline: 'an earlier refresh failed, and a new one is running',
    evidence: [stopSentence(stopped, now), `Refresh ${later.id} has not finished yet.`],
    fixes: [diagnoseFix('Follow the new refresh until it finishes.', { wait: true })],
    outlook: 'may-clear',
    severity: 'warning',
  };
}

function failure(snapshot: Snapshot, stopped: StoppedDeploy, now: Instant): Finding {
  const { refresh, later } = stopped;
  const search = searchForReason(snapshot, refresh, now);
  return {
    headline: `the refresh failed${atPercent(refresh.rollback ? refresh.rollback.percentage : refresh.percentage)}`,
    evidence: [
      stopSentence(stopped, now),
      ...search.evidence,
      ...(later ? [`A later refresh, ${later.id}, did not finish.`] : rollbackSentences(snapshot, stopped, now)),
      ...fleetSentences(snapshot, later ?? refresh),
    ],
    fixes: [...search.fixes, retryFix(snapshot, refresh, 'When the fault is fixed')],
    severity: 'error',
  };
}

export const refreshFailed = {
  id: 'refresh-failed',
  outlook: 'needs-change',
  traits: ['aboutRefresh', 'givesNoReason'],
  doc: {
    meaning:
      'An instance refresh failed, and no alarm caused it. Terraform does not notice: its apply has succeeded, and its next plan is empty. The note stays for a day, or until a later refresh succeeds.',
    confirm: "The refresh's status and reason are read, and the instances are counted by launch template version.",
    fix: 'Fix the problem that AWS gives as the reason, or that the failed launches show. Then start a new refresh.',
  },
  wrappers: [
    /\bRefresh could not be completed/i,
    /\binstance refresh (?:[0-9a-f-]{36} )?(?:has )?failed\b/i,
    /\binstance refresh (?:timed out|exceeded the maximum [\w ]{0,30}duration)/i,
  ],
  values: [INSTANCE],
  symptomOf: [...ROOT_CAUSES, 'refresh-blocked-by-protection', 'refresh-alarm-not-ready'],

  inspect(snapshot, now) {
    const stopped = unresolvedFailure(snapshot, now);
    if (!stopped) return undefined;
    const { refresh, later, ending, expiresAt } = stopped;
    if (!later && (ending !== 'failed' || blamedAlarms(snapshot, stopped))) return undefined;
    const retrying = later && isActive(later);
    return {
      ...refreshFacts(snapshot, refresh),
      ...(retrying ? whileRetrying(stopped, later, now) : failure(snapshot, stopped, now)),
      mail: 'at-once',
      key: keyOf(stopped),
      expiresAt,
      awsSaid: reasonOf(refresh),
    };
  },

  explain: () => ({
    headline: 'an instance refresh failed',
    evidence: [
      'AWS fails a refresh when an alarm fires, or after an hour in which new instances did not launch or become healthy.',
      'Instances that it had replaced stay, unless auto-rollback or a CloudFormation stack rolls them back.',
    ],
    fixes: [diagnoseFix('Find the cause, and how many instances run each version.')],
  }),
} satisfies Cause;
