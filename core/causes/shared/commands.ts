import type { Subject } from '../../model/note.js';
import type { Snapshot } from '../../model/snapshot.js';
import { awsCommand, type CommandOptions } from '../../text/quote.js';

export function groupCommand({ subject }: Snapshot, operation: string, options: CommandOptions = {}): string {
  return awsCommand(subject, `autoscaling ${operation}`, {
    'auto-scaling-group-name': subject.group ?? 'GROUP',
    ...options,
  });
}

export function consoleCommand(subject: Subject, instanceId = 'INSTANCE_ID'): string {
  return awsCommand(subject, 'ec2 get-console-output', { 'instance-id': instanceId, output: 'text' });
}
