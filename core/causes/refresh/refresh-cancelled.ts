import type { Cause } from '../cause.js';
import { rollbackSentences, stopSentence } from './aftermath.js';
import { newestStoppedDeploy } from './episodes.js';
import { diagnoseFix, retryFix } from './refresh-fixes.js';
import { atPercent, fleetSentences, refreshFacts, versionCounts } from './sentences.js';

export const refreshCancelled = {
  id: 'refresh-cancelled',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      'A person or a tool cancelled a refresh. That undoes nothing. Terraform cancels a running refresh when it updates the group. It is a warning, mailed once, only if the group is left with both old and new instances.',
    confirm: "The refresh's status is read, and the instances are counted by launch template version.",
    fix: 'Start a new refresh, to the new version or back to the old one.',
  },
  sentences: [
    /\bCancell?ed (?:without waiting for ongoing instance|due to user request)|launches and terminations due to user request/i,
    /\b(?:Replacing|Waiting for [\w -]{0,60}?) ?instances? [\w -]{0,60}?before cancell?ing/i,
  ],
  wrappers: [/\binstance refresh (?:[0-9a-f-]{36} )?(?:was |has been )?cancell?ed\b/i],

  inspect(snapshot, now) {
    const stopped = newestStoppedDeploy(snapshot, now);
    if (stopped?.ending !== 'cancelled') return undefined;
    const { refresh, expiresAt } = stopped;
    const { percentage = 0 } = refresh;
    const ended = refresh.status === 'Cancelled';
    const split = ended && (versionCounts(snapshot).length > 1 || (percentage > 0 && percentage < 100));
    const verb = ended ? 'was cancelled' : 'is being cancelled';
    return {
      ...refreshFacts(snapshot, refresh),
      headline: `the refresh ${verb}${atPercent(refresh.percentage)}${split ? ', so old and new instances are mixed' : ''}`,
      evidence: [
        ended
          ? stopSentence(stopped, now)
          : `Refresh ${refresh.id} first finishes the replacements that it has started.`,
        ...rollbackSentences(snapshot, stopped, now),
        ...fleetSentences(snapshot, refresh),
      ],
      fixes: ended ? [retryFix(snapshot, refresh, 'To finish the deploy')] : [],
      severity: split ? 'warning' : 'info',
      mail: split ? 'once' : ended ? 'progress' : 'never',
      // Not the failure's key, so that cancelling ends the incident of a stall.
      key: `${refresh.id} cancelled`,
      expiresAt,
      awsSaid: refresh.reason,
    };
  },

  explain: () => ({
    headline: 'an instance refresh was cancelled',
    evidence: [
      'Cancelling undoes nothing: instances that were replaced stay, and so do the old ones.',
      'Terraform cancels a running refresh when it updates the group.',
    ],
    fixes: [
      diagnoseFix('See how many instances run each version.'),
      { summary: 'If they run different versions, start a new refresh.' },
    ],
    severity: 'warning',
  }),
} satisfies Cause;
