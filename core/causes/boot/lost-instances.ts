import { ifKnown } from '../../model/fact.js';
import { type Activity, entersWarmPool, hasFailed } from '../../model/group.js';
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

/** The newest launch that failed with this message. */
export function lostLaunch(said: Said, { activities }: Snapshot): Activity | undefined {
  return ifKnown(activities)?.find(({ id }) => id === said.failures[0]?.id);
}

/** The newest instance that was lost. */
export function newestLostInstance(said: Said, snapshot: Snapshot): string | undefined {
  return said.values.instanceId ?? lostLaunch(said, snapshot)?.instanceId;
}

/** One instance lost, where the launch before it worked, can be chance. A repeat, or a first launch, is not. */
export function outlookOf(said: Said, snapshot: Snapshot): Outlook {
  const lost = lostLaunch(said, snapshot);
  const forPool = lost !== undefined && entersWarmPool(lost);
  const before = finishedLaunches(snapshot).find((one) => one !== lost && (forPool || !entersWarmPool(one)));
  return said.failures.length === 1 && before?.status === 'Successful' ? 'unknown' : 'needs-change';
}

export function consoleFix(instanceId: string | undefined, lookFor: string): FixDraft {
  return {
    summary: `${lookFor} EC2 keeps a terminated instance's console output only for a short time.`,
    actions: [consoleCommand(instanceId)],
  };
}
