import { lookUp } from '../../model/fact.js';
import { zonesOf } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Subnet } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { listed } from '../../text/words.js';
import type { Finding, FixDraft, Said } from '../cause.js';

/** The VPC of the group's subnets, if they were read. */
export function vpcOf(snapshot: Snapshot): string | undefined {
  const vpcs = distinct(groupOf(snapshot)?.subnets.map((id) => lookUp(snapshot.subnets, id)?.vpc) ?? []);
  return vpcs.length === 1 ? vpcs[0] : undefined;
}

/** A plan or template can name one VPC by id in one place and by address in another, so only like is compared. */
export function areDifferentVpcs(one: string | undefined, other: string | undefined): boolean {
  return (
    one !== undefined && other !== undefined && one !== other && one.startsWith('vpc-') === other.startsWith('vpc-')
  );
}

/** "subnet-0a1b (eu-west-1a)". */
export function subnetLabels(snapshot: Snapshot, ids: readonly string[]): string {
  const label = (id: string, zone: string | undefined): string => (zone ? `${id} (${zone})` : id);
  return listed(ids.map((id) => label(id, lookUp(snapshot.subnets, id)?.zone)));
}

/** The fix that takes subnets out of the group. None if it would leave no subnet. */
export function dropSubnetsFix(snapshot: Snapshot, ids: readonly string[]): FixDraft[] {
  const from = groupOf(snapshot)?.subnets ?? [];
  const to = from.filter((id) => !ids.includes(id));
  if (to.length === 0 || to.length === from.length) return [];
  const zones = distinct(to.map((id) => lookUp(snapshot.subnets, id)?.zone));
  const after = zones.length > 0 ? ` It then launches ${zones.length === 1 ? 'only ' : ''}in ${listed(zones)}.` : '';
  return [
    {
      summary: `Remove ${subnetLabels(snapshot, ids)} from the group.${after}`,
      changes: [{ setting: 'subnets', from, to }],
    },
  ];
}

/** The fix that trades subnets for a spare one in a new zone, so that the group keeps its spread. */
export function swapSubnetsFix(snapshot: Snapshot, ids: readonly string[], spares: readonly Subnet[]): FixDraft[] {
  const from = groupOf(snapshot)?.subnets ?? [];
  const spare = spares.find(({ zone = '' }) => !zonesOf(snapshot).includes(zone));
  if (!spare) return [];
  return [
    {
      summary: `Use ${subnetLabels(snapshot, [spare.id])} instead of ${subnetLabels(snapshot, ids)}.`,
      changes: [{ setting: 'subnets', from, to: [...from.filter((id) => !ids.includes(id)), spare.id] }],
      checked: ['VPC', 'free addresses', 'zones'],
      notChecked: ['routes', 'load balancer zones'],
    },
  ];
}

/** A fault in some zones of a live group, which has failed no launch, is not why the group is short. */
export function inSomeZones(
  snapshot: Snapshot,
  partial: boolean,
  said: Said | undefined,
): Pick<Finding, 'partial' | 'severity'> {
  return { partial, severity: partial && !said && snapshot.origin === 'account' ? 'warning' : undefined };
}
