import { aws } from '../../model/action.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FixDraft } from '../cause.js';

/** The fix that finds the failed call in CloudTrail. A group with a mixed instances policy launches through a fleet. */
export function launchCallFix({ launch }: Snapshot, summary: string): FixDraft {
  const lookup = `AttributeKey=EventName,AttributeValue=${launch.mixed ? 'CreateFleet' : 'RunInstances'}`;
  return {
    summary,
    actions: [aws('cloudtrail lookup-events', { 'lookup-attributes': lookup, 'max-items': 5 })],
  };
}
