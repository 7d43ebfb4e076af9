import type { Diagnosed } from '../../core/diagnosis/diagnosed.js';
import type { Capacity } from '../../core/model/group.js';
import { SEVERITY_RANK } from '../../core/model/note.js';
import type { Incident } from './record.js';
import type { Sighting } from './sighting.js';

/** The share of its desired capacity that a group has. */
export function shareOf({ ready, desired }: Capacity): number {
  return ready < desired ? ready / desired : 1;
}

/** The last instance has gone; or half are missing, and a quarter more than the last mail said. */
function hasCollapsed(told: Capacity, now: Capacity, stuck: boolean): boolean {
  // A higher desired capacity is no loss while its instances are on their way.
  if (!stuck && now.ready >= told.ready) return false;
  const [before, after] = [shareOf(told), shareOf(now)];
  return after === 0 ? before > 0 : after <= 0.5 && before - after >= 0.25;
}

/** Whether a fault has grown worse since the last mail. */
export function isWorse({ note, heard }: Diagnosed, incident: Incident, { group, stuck }: Sighting): boolean {
  // With the group unread every fault counts as an error, which proves nothing.
  if (typeof group !== 'object') return false;
  if (incident.told.every(({ severity }) => SEVERITY_RANK[note.severity] > SEVERITY_RANK[severity])) return true;
  const { toldShort, toldCapacity } = incident;
  // A failed deploy is an error already. It is news again when it starts to cost capacity.
  if (!toldShort) return heard !== undefined && stuck;
  return toldCapacity !== undefined && hasCollapsed(toldCapacity, group, stuck);
}
