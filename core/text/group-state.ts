import { ifKnown } from '../model/fact.js';
import { capacityOf } from '../model/group.js';
import type { Snapshot } from '../model/snapshot.js';

/** "has 0 of 4 instances", or what is known in its place. */
export function stateWords(snapshot: Pick<Snapshot, 'group'>): string {
  const group = ifKnown(snapshot.group);
  if (!group) return snapshot.group.state === 'absent' ? 'has been deleted' : 'cannot be read';
  if (group.deleting) return 'is being deleted';
  const { ready, desired } = capacityOf(group);
  const unit = group.weighted ? 'capacity units' : 'instances';
  if (desired === 0) return 'is scaled to zero';
  return ready > desired ? `has ${ready} ${unit} and wants ${desired}` : `has ${ready} of ${desired} ${unit}`;
}
