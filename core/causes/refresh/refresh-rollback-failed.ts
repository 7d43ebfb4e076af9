import { aws } from '../../model/action.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Cause, FixDraft } from '../cause.js';
import { rollbackSentences, stopSentence } from './aftermath.js';
import { keyOf, newestStoppedDeploy, type StoppedDeploy, stackOf } from './episodes.js';
import { diagnoseFix } from './refresh-fixes.js';
import { fleetSentences, refreshFacts } from './sentences.js';

const BY_HAND = 'Then point the group at the last launch template version that worked, and start a new refresh.';

function recoveryFix(snapshot: Snapshot, { undo }: StoppedDeploy): FixDraft {
  if (!undo) return { summary: BY_HAND };
  return {
    summary: 'When that is fixed and the alarms are OK, let the stack try its rollback again. That replaces instances.',
    actions: [
      aws('cloudformation continue-update-rollback', {
        'stack-name': stackOf(snapshot),
      }),
    ],
    notChecked: ['that the stack is in UPDATE_ROLLBACK_FAILED'],
  };
}

export const refreshRollbackFailed = {
  id: 'refresh-rollback-failed',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      "The rollback of a refresh failed too, or a stack's second refresh did not finish. Nothing more happens by itself. It gets a mail of its own.",
    confirm: "The refreshes' statuses are read, and the instances are counted by launch template version.",
    fix: "Find why the old configuration does not start. Then refresh to a version that works, or continue the stack's rollback.",
  },
  sentences: [/\binstance refresh rollback (?:has )?failed\b/i, /\bRollback could not be completed/i],
  wrappers: [/\bRollbackFailed\b/i],

  inspect(snapshot, now) {
    const stopped = newestStoppedDeploy(snapshot, now);
    if (stopped?.ending !== 'rollback-failed') return undefined;
    const last = stopped.undo ?? stopped.refresh;
    return {
      ...refreshFacts(snapshot, last),
      headline: 'the rollback of the refresh failed',
      evidence: [
        stopSentence(stopped, now),
        ...rollbackSentences(snapshot, stopped, now),
        'Nothing will finish the rollback by itself.',
        ...fleetSentences(snapshot, last),
      ],
      fixes: [
        {
          summary:
            'Find why the old configuration did not start. Its image may be gone, or both versions may have the same fault.',
          actions: [aws('autoscaling describe-scaling-activities', { 'max-items': 10 })],
        },
        recoveryFix(snapshot, stopped),
      ],
      severity: 'error',
      mail: 'at-once',
      key: keyOf(stopped),
      expiresAt: stopped.expiresAt,
      awsSaid: last.reason ?? last.rollback?.reason,
    };
  },

  explain: () => ({
    headline: 'the rollback of an instance refresh failed',
    evidence: ['Nothing will finish the rollback by itself. The group may run both versions.'],
    fixes: [diagnoseFix('Find why the old configuration did not start.'), { summary: BY_HAND }],
  }),
} satisfies Cause;
