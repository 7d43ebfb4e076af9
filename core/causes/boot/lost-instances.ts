import { ifKnown } from '../../model/fact.js';
import { type Activity, hasFailed } from '../../model/group.js';
import type { Outlook } from '../../model/note.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FixDraft, Said } from '../cause.js';
import { consoleCommand } from '../shared/commands.js';

/** The launches of today's configuration that have ended, newest first. */
export function finishedLaunches({ activities, launch }: Snapshot): Activity[] {
  return (ifKnown(activities) ?? [])
    .filter((one) => one.kind === 'launch' && (hasFailed(one) || one.status === 'Successful'))
    .filter(({ startedAt }) => startedAt >= (launch.changedAt ?? 0));
}

/** The newest instance that was lost. */
export function newestLostInstance(said: Said, { activities }: Snapshot): string | undefined {
  const id = said.failures[0]?.id;
  return said.values.instanceId ?? ifKnown(activities)?.find((activity) => activity.id === id)?.instanceId;
}

/** One instance lost, where the launch before it worked, can be chance. A repeat, or a first launch, is not. */
export function outlookOf(said: Said, snapshot: Snapshot): Outlook {
  const before = finishedLaunches(snapshot).find(({ id }) => id !== said.failures[0]?.id);
  return said.failures.length === 1 && before?.status === 'Successful' ? 'unknown' : 'needs-change';
}

export function consoleFix({ subject }: Snapshot, instanceId: string | undefined, lookFor: string): FixDraft {
  return {
    summary: `${lookFor} EC2 keeps a terminated instance's console output only for a short time.`,
    snippet: consoleCommand(subject, instanceId),
  };
}
