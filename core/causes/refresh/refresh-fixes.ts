import { aws, type CommandOptions } from '../../model/action.js';
import type { Change } from '../../model/change.js';
import { toolOf } from '../../model/dialect.js';
import { isBeforeDeploy, type Snapshot } from '../../model/snapshot.js';
import type { FixDraft } from '../cause.js';
import { stackOf } from './episodes.js';
import type { Tracked } from './history.js';

export function describeFix(summary: string): FixDraft {
  return { summary, actions: [aws('autoscaling describe-instance-refreshes', { 'max-records': 2 })] };
}

export function diagnoseFix(summary: string, options: CommandOptions = {}): FixDraft {
  return { summary, actions: [{ kind: 'guardrail', command: 'diagnose', options }] };
}

/** A change of preferences. Outside a plan or template, it says that a running refresh will not take it. */
export function preferenceFix(snapshot: Snapshot, summary: string, changes: Change[]): FixDraft {
  const caveat = isBeforeDeploy(snapshot)
    ? ''
    : ' This applies to the next refresh. A running refresh cannot be changed.';
  return { summary: summary + caveat, changes };
}

/** A stack's refresh cannot be rolled back by RollbackInstanceRefresh, so the stack is asked instead. */
export function stopFix(snapshot: Snapshot, when: string): FixDraft {
  const stack = stackOf(snapshot);
  if (stack === undefined) {
    return {
      summary: `${when}, cancel the refresh. Instances that it has replaced stay as they are.`,
      actions: [aws('autoscaling cancel-instance-refresh')],
    };
  }
  return {
    summary: `${when}, cancel the stack's update. The stack then rolls back through a second refresh.`,
    actions: [aws('cloudformation cancel-update-stack', { 'stack-name': stack })],
    notChecked: ['that a stack update started this refresh'],
  };
}

/** How to try again. A refresh with no desired configuration uses the group's own, so only that one can be repeated. */
export function retryFix(snapshot: Snapshot, refresh: Tracked, when: string): FixDraft {
  if (stackOf(snapshot) !== undefined) {
    return { summary: `${when}, deploy the stack again. It cannot be updated until its rollback has finished.` };
  }
  if (refresh.desired || refresh.eventsOnly) {
    return { summary: `${when}, start a new refresh with the launch template version that you want.` };
  }
  const terraform =
    toolOf(snapshot.dialect) === 'terraform' ? ' Terraform starts one only if the group changes again.' : '';
  return {
    summary: `${when}, start a new refresh, which replaces the instances.${terraform}`,
    actions: [{ kind: 'repeat-refresh', refreshId: refresh.id }],
  };
}

/** Terraform and CloudFormation refer to the number, and do not write it. */
export function pinVersionFix(summary: string): FixDraft {
  return { summary, actions: [{ kind: 'follow-latest-version' }] };
}
