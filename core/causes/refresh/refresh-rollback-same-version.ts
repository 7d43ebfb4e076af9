import { isSameTemplate, typesOf } from '../../model/launch.js';
import type { Refresh } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import type { Cause, Finding } from '../cause.js';
import { newestStoppedDeploy } from './episodes.js';
import { diagnoseFix } from './refresh-fixes.js';
import { asksForAutoRollback, rollbackObstacle } from './rollback-obstacle.js';
import { refreshFacts } from './sentences.js';

const WHY = "A rollback returns to the group's own version. Terraform sets that before it starts the refresh.";

/** Whether the group's own configuration, which a rollback returns to, is the one that the refresh was rolling out. */
function returnsToSameVersion({ launch }: Snapshot, { desired, desiredTypes }: Refresh): boolean {
  const [own] = launch.sources;
  if (launch.from !== 'group' || launch.sources.length !== 1 || !own || !desired) return false;
  const sameTemplate = isSameTemplate(own.ref, desired);
  // A refresh can change a mixed instances policy and keep its template.
  const sameTypes = launch.mixed ? String(desiredTypes) === String(typesOf(own)) : desiredTypes === undefined;
  return sameTemplate && sameTypes && /^\d+$/.test(desired.version ?? '') && own.ref.version === desired.version;
}

function beforeDeploy(): Finding {
  return {
    headline: 'auto-rollback would return to the version that failed',
    evidence: [WHY],
    fixes: [diagnoseFix('Follow each refresh after the apply. If it fails, revert and apply.', { wait: true })],
    severity: 'info',
  };
}

function onLiveGroup(snapshot: Snapshot, now: Instant): Finding | undefined {
  const stopped = newestStoppedDeploy(snapshot, now);
  if (!stopped || !returnsToSameVersion(snapshot, stopped.refresh)) return undefined;
  const { refresh } = stopped;
  const { autoRollback } = refresh.preferences;
  if (!refresh.status.startsWith('Rollback') && !(autoRollback && refresh.status === 'Failed')) return undefined;
  const version = refresh.desired?.version;
  return {
    headline: `the rollback returns to version ${version}, the same one that the refresh rolled out`,
    evidence: [
      `The group and refresh ${refresh.id} both name version ${version}, so the rollback undoes nothing.`,
      WHY,
    ],
    facts: { ...refreshFacts(snapshot, refresh).facts, version },
    fixes: [
      { summary: 'Revert the change in your code and deploy it. That starts a refresh to the settings that worked.' },
    ],
    severity: 'error',
    mail: 'at-once',
    key: refresh.id,
    expiresAt: stopped.expiresAt,
  };
}

export const refreshRollbackSameVersion = {
  id: 'refresh-rollback-same-version',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      'Terraform gives the group its new version before it starts the refresh, so a rollback returns to the version that failed. It is info before a deploy, and an error once it has happened.',
    confirm: "The group's launch template version is compared with that of the refresh's desired configuration.",
    fix: 'Revert the change in the code and apply again.',
  },

  inspect(snapshot, now) {
    if (!snapshot.deploy) return onLiveGroup(snapshot, now);
    return asksForAutoRollback(snapshot) && !rollbackObstacle(snapshot) ? beforeDeploy() : undefined;
  },
} satisfies Cause;
