import { ifKnown } from '../../model/fact.js';
import type { Instance } from '../../model/group.js';
import type { Source } from '../../model/launch.js';
import { groupBy } from '../../model/lists.js';
import { isActive } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { counted, quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';
import { groupCommand } from './commands.js';
import { versionOf } from './sources.js';

function servingFrom(snapshot: Snapshot, { ref }: Source): Instance[] {
  return (groupOf(snapshot)?.instances ?? []).filter(
    ({ state, healthy, source }) => state === 'InService' && healthy && source !== undefined && source === ref.name,
  );
}

/** Whether an instance in service came from this very version or configuration. */
export function hasLaunched(snapshot: Snapshot, source: Source): boolean {
  return servingFrom(snapshot, source).some(({ version }) => version === versionOf(source));
}

/** The other version that most of the instances in service came from. None if today's has launched one too. */
export function lastGoodVersion(snapshot: Snapshot, source: Source): { version: string; count: number } | undefined {
  if (source.ref.kind !== 'template' || hasLaunched(snapshot, source)) return undefined;
  return [...groupBy(servingFrom(snapshot, source), ({ version = '' }) => version)]
    .filter(([version]) => /^\d+$/.test(version))
    .map(([version, { length }]) => ({ version, count: length }))
    .sort((a, b) => b.count - a.count || Number(b.version) - Number(a.version))[0];
}

export function isRefreshRunning({ refreshes }: Snapshot): boolean {
  const newest = ifKnown(refreshes)?.[0];
  return newest !== undefined && isActive(newest);
}

/** The fix that returns each faulty source to the version of its running instances. None unless each has one. */
export function goBackFix(snapshot: Snapshot, faulty: readonly Source[]): FixDraft[] {
  const steps = faulty.flatMap((source) => {
    const good = lastGoodVersion(snapshot, source);
    return good ? [{ source, ...good }] : [];
  });
  if (steps.length === 0 || steps.length < faulty.length) return [];
  const target = steps
    .map(({ source, version, count }) => {
      return `version ${version} of ${quoted(source.key)}, which ${counted(count, 'running instance')} came from`;
    })
    .join(', and ');
  const notChecked = ['whether that version can still launch'];
  if (snapshot.launch.from === 'group') {
    const changes: FixDraft['changes'] = steps.map(({ source, version }) => ({
      setting: 'templateVersion',
      of: source.key,
      from: source.ref.version ?? null,
      to: version,
    }));
    return [{ summary: `Go back to ${target}.`, changes, notChecked }];
  }
  // AWS refuses to change the group's template while a refresh has a desired configuration.
  if (!isRefreshRunning(snapshot)) return [{ summary: `Until it is corrected, stay on ${target}.`, notChecked }];
  const cancel = groupCommand(snapshot, 'cancel-instance-refresh');
  return [{ summary: `Cancel the refresh, and stay on ${target}.`, snippet: cancel, notChecked }];
}
