import type { Snapshot } from '../../model/snapshot.js';
import { awsCommand } from '../../text/quote.js';
import type { FixDraft } from '../cause.js';

/** The fix that finds the failed call in CloudTrail. A group with a mixed instances policy launches through a fleet. */
export function launchCallFix({ subject, launch }: Snapshot, summary: string): FixDraft {
  const lookup = `AttributeKey=EventName,AttributeValue=${launch.mixed ? 'CreateFleet' : 'RunInstances'}`;
  return {
    summary,
    snippet: awsCommand(subject, 'cloudtrail lookup-events', { 'lookup-attributes': lookup, 'max-items': 5 }),
  };
}
