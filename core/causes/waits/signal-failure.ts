import type { Cause, FixDraft } from '../cause.js';
import { consoleCommand } from '../shared/commands.js';

export const FAILURE_SIGNAL =
  /Received (?:[1-9]\d{0,4} )?FAILURE signal|WaitCondition received failed message:.{0,300}? for uniqueId: i-/i;

export function bootLogFixes(instanceId: string | undefined, lookFor: string): FixDraft[] {
  return [
    {
      summary: `Read the instance's boot log ${lookFor}. AWS keeps it only for a short time after the instance is terminated.`,
      actions: [consoleCommand(instanceId)],
    },
    {
      summary:
        'If the log is gone, deploy again with rollback off (--disable-rollback, or --no-rollback in the CDK). Then read /var/log/cloud-init-output.log and /var/log/cfn-init.log on the instance.',
    },
  ];
}

export const signalFailure = {
  id: 'signal-failure',
  outlook: 'needs-change',
  traits: [],
  doc: {
    meaning: 'An instance started, and its own startup script sent a failure signal to CloudFormation.',
    confirm: "The stack's events name the instance. Its boot log shows the step that failed.",
    fix: 'Fix the step that fails before `cfn-signal`. A longer timeout cannot help.',
  },
  sentences: [FAILURE_SIGNAL],
  values: [/(?:FAILURE signal with UniqueId|for uniqueId:) (?<instanceId>i-[0-9a-f]{8,17})\b/i],

  explain({ failures }) {
    const instanceId = failures.find(({ values }) => values.instanceId)?.values.instanceId;
    return {
      headline: `${instanceId ?? 'an instance'} signaled a startup failure to CloudFormation`,
      evidence: ['The instance launched and reached CloudFormation. A command before cfn-signal failed.'],
      facts: { instanceId },
      fixes: bootLogFixes(instanceId, 'for the command that failed'),
    };
  },
} satisfies Cause;
