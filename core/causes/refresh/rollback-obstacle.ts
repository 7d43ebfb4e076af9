import { imageIdOf } from '../../model/launch.js';
import type { Snapshot } from '../../model/snapshot.js';

export type Obstacle = 'version' | 'alias' | 'configuration';

/** The launch template version as the code writes it, unless it is computed. */
export function writtenVersion({ launch, deploy }: Snapshot): string | undefined {
  return deploy?.unresolved.includes('templateVersion') ? undefined : launch.sources[0]?.ref.version;
}

/** What in the code rules a rollback out. */
export function rollbackObstacle(snapshot: Snapshot): Obstacle | undefined {
  const [source] = snapshot.launch.sources;
  if (!source) return undefined;
  if (source.ref.kind === 'configuration') return 'configuration';
  if (['$Latest', '$Default'].includes(writtenVersion(snapshot) ?? '')) return 'version';
  return imageIdOf(source)?.startsWith('resolve:ssm:') ? 'alias' : undefined;
}

/** CloudFormation has no such setting. */
export function asksForAutoRollback({ deploy }: Snapshot): boolean {
  const asked = deploy?.tool === 'terraform' && deploy.refresh?.preferences.autoRollback === true;
  return asked && !deploy.unresolved.includes('autoRollback');
}
