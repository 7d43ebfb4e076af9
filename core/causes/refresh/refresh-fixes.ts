import type { Change } from '../../model/change.js';
import type { Refresh } from '../../model/refresh.js';
import { isBeforeDeploy, type Snapshot } from '../../model/snapshot.js';
import { awsCommand, type CommandOptions, guardrailCommand } from '../../text/quote.js';
import type { FixDraft } from '../cause.js';
import { groupCommand } from '../shared/commands.js';
import { stackOf } from './episodes.js';
import type { Tracked } from './history.js';

export function describeFix(snapshot: Snapshot, summary: string): FixDraft {
  return { summary, snippet: groupCommand(snapshot, 'describe-instance-refreshes', { 'max-records': 2 }) };
}

export function diagnoseFix(snapshot: Snapshot, summary: string, options: CommandOptions = {}): FixDraft {
  return { summary, snippet: guardrailCommand(snapshot.subject, 'diagnose', options) };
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
      snippet: groupCommand(snapshot, 'cancel-instance-refresh'),
    };
  }
  return {
    summary: `${when}, cancel the stack's update. The stack then rolls back through a second refresh.`,
    snippet: awsCommand(snapshot.subject, 'cloudformation cancel-update-stack', { 'stack-name': stack }),
    notChecked: ['that a stack update started this refresh'],
  };
}

function startCommand(snapshot: Snapshot, { preferences }: Refresh): string {
  const { checkpoints, alarms } = preferences;
  return groupCommand(snapshot, 'start-instance-refresh', {
    preferences: {
      MinHealthyPercentage: preferences.minHealthy,
      MaxHealthyPercentage: preferences.maxHealthy,
      InstanceWarmup: preferences.warmup,
      CheckpointPercentages: checkpoints.length > 0 ? checkpoints : undefined,
      CheckpointDelay: checkpoints.length > 0 ? preferences.checkpointDelay : undefined,
      BakeTime: preferences.bakeTime,
      SkipMatching: preferences.skipMatching,
      ScaleInProtectedInstances: preferences.protectedInstances,
      StandbyInstances: preferences.standbyInstances,
      AlarmSpecification: alarms.length > 0 ? { Alarms: alarms } : undefined,
    },
  });
}

/** How to try again. A refresh with no desired configuration uses the group's own, so only that one can be repeated. */
export function retryFix(snapshot: Snapshot, refresh: Tracked, when: string): FixDraft {
  if (stackOf(snapshot) !== undefined) {
    return { summary: `${when}, deploy the stack again. It cannot be updated until its rollback has finished.` };
  }
  if (refresh.desired || refresh.eventsOnly) {
    return { summary: `${when}, start a new refresh with the launch template version that you want.` };
  }
  const terraform = snapshot.dialect === 'terraform' ? ' Terraform starts one only if the group changes again.' : '';
  return { summary: `${when}, start a new refresh.${terraform}`, snippet: startCommand(snapshot, refresh) };
}

/** Terraform and CloudFormation refer to the number, and do not write it. */
export function pinVersionFix({ dialect }: Snapshot, summary: string): FixDraft {
  const snippets = {
    terraform: 'version = aws_launch_template.NAME.latest_version',
    cloudformation: 'Version: !GetAtt NAME.LatestVersionNumber',
    cdk: 'version: launchTemplate.latestVersionNumber',
    cli: undefined,
  };
  return { summary, snippet: snippets[dialect] };
}
