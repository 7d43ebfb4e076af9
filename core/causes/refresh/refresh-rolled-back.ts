import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import type { Cause, Finding } from '../cause.js';
import { isKnownFailure, ROOT_CAUSES, rollbackSentences, stopSentence } from './aftermath.js';
import { blamedAlarms } from './alarms.js';
import { newestStoppedDeploy, reasonOf, type StoppedDeploy } from './episodes.js';
import { diagnoseFix, retryFix } from './refresh-fixes.js';
import { fleetSentences, refreshFacts } from './sentences.js';
import { searchForReason } from './unexplained.js';

const FIX_CODE = 'Remove the change from your code, or fix it. Otherwise a later deploy can apply it again.';

function whyAndWhatNext(snapshot: Snapshot, stopped: StoppedDeploy, now: Instant): Pick<Finding, 'evidence' | 'fixes'> {
  const { refresh, byPerson } = stopped;
  // The alarm's own note says when and why.
  if (blamedAlarms(snapshot, stopped)) return { evidence: [], fixes: [{ summary: FIX_CODE }] };
  if (byPerson) return { evidence: [stopSentence(stopped, now)], fixes: [{ summary: FIX_CODE }] };
  const search = searchForReason(snapshot, refresh, now);
  return {
    evidence: [stopSentence(stopped, now), ...search.evidence],
    fixes: [...search.fixes, retryFix(snapshot, refresh, 'When the fault is fixed')],
  };
}

export const refreshRolledBack = {
  id: 'refresh-rolled-back',
  outlook: 'needs-change',
  traits: ['aboutRefresh', 'givesNoReason'],
  doc: {
    meaning:
      'A refresh is being rolled back, or was: by Auto Scaling, by a CloudFormation stack through a second refresh, or on request. After a failure it is an error. On request it is a warning, mailed once.',
    confirm:
      "The refresh's status and rollback reason are read. AWS does not mark a stack's rollback. On a stack's group, a refresh counts as a rollback if it starts within an hour of a failed or cancelled one, and goes back to an earlier configuration.",
    fix: 'Fix the change or remove it from the code, then deploy again.',
  },
  sentences: [/\bRollback triggered due to user request/i],
  wrappers: [
    /\bRollback triggered (?:due to|because)/i,
    /\bInstance Refresh Rollback (?:Started|Succeeded)\b/i,
    /\bRollback(?:InProgress|Successful)\b/i,
  ],
  symptomOf: [
    ...ROOT_CAUSES,
    'refresh-blocked-by-protection',
    'refresh-alarm-triggered',
    'refresh-alarm-not-ready',
    'refresh-rollback-same-version',
  ],

  inspect(snapshot, now) {
    const stopped = newestStoppedDeploy(snapshot, now);
    if (stopped?.ending !== 'rolling-back' && stopped?.ending !== 'rolled-back') return undefined;
    const { refresh, undo, byPerson, expiresAt } = stopped;
    const verb = stopped.ending === 'rolled-back' ? 'was rolled back' : 'is being rolled back';
    const { evidence, fixes } = whyAndWhatNext(snapshot, stopped, now);
    // Whoever cancelled a stack's refresh has had the note about that.
    const requested = undo ? 'progress' : 'once';
    return {
      ...refreshFacts(snapshot, refresh),
      headline: `the refresh ${isKnownFailure(stopped) ? 'failed and ' : ''}${verb}${byPerson ? ' on request' : ''}`,
      evidence: [
        ...evidence,
        ...rollbackSentences(snapshot, stopped, now),
        ...fleetSentences(snapshot, undo ?? refresh),
      ],
      fixes,
      severity: byPerson ? 'warning' : 'error',
      mail: byPerson ? requested : 'at-once',
      key: byPerson ? `${refresh.id} on request` : refresh.id,
      expiresAt,
      awsSaid: reasonOf(refresh),
    };
  },

  explain({ message }) {
    const byPerson = /user request/i.test(message);
    return {
      headline: `an instance refresh was rolled back${byPerson ? ' on request' : ''}`,
      evidence: ['A rollback replaces the new instances again, from the configuration that the group itself has.'],
      fixes: [diagnoseFix('See how many instances run each version.'), { summary: FIX_CODE }],
      severity: byPerson ? 'warning' : 'error',
    };
  },
} satisfies Cause;
