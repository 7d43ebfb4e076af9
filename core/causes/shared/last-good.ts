import { aws } from '../../model/action.js';
import type { Change } from '../../model/change.js';
import { ifKnown } from '../../model/fact.js';
import type { Instance } from '../../model/group.js';
import type { Source } from '../../model/launch.js';
import { isSameTemplate } from '../../model/launch.js';
import { groupBy } from '../../model/lists.js';
import { isActive } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { counted, quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';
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
  const backFrom = (written: (source: Source) => string | undefined): Change[] =>
    steps.map(({ source, version }) => ({
      setting: 'templateVersion',
      of: source.key,
      from: written(source) ?? null,
      to: version,
    }));
  if (snapshot.launch.from === 'group') {
    return [{ summary: `Go back to ${target}.`, changes: backFrom(({ ref }) => ref.version), notChecked }];
  }
  // AWS refuses to change the group's template while a refresh has a desired configuration.
  const actions = isRefreshRunning(snapshot) ? [aws('autoscaling cancel-instance-refresh')] : [];
  // Terraform updates the group before it starts the refresh, so a cancel or a rollback leaves it on the new version.
  const own = groupOf(snapshot)?.template;
  const hasMoved = steps.every(
    ({ source, version }) => own && isSameTemplate(own, source.ref) && own.version !== version,
  );
  if (hasMoved) {
    const lead = actions.length > 0 ? 'Cancel the refresh, wait until it has ended, and go' : 'Go';
    const summary = `${lead} back to ${target}. The group itself is on version ${own?.version}.`;
    return [{ summary, changes: backFrom(() => own?.version), actions, notChecked }];
  }
  const lead = actions.length > 0 ? 'Cancel the refresh, and' : 'Until it is corrected,';
  return [{ advises: 'templateVersion', summary: `${lead} stay on ${target}.`, actions, notChecked }];
}
