import type { Setting } from '../../model/change.js';
import type { Snapshot } from '../../model/snapshot.js';

/** Whether a plan or a template writes any of these with a value that could not be worked out. */
export function isUnresolved({ deploy }: Snapshot, ...settings: Setting[]): boolean {
  return settings.some((setting) => deploy?.unresolved.includes(setting));
}
