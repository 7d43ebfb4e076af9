import { ifKnown, lookUp } from '../../model/fact.js';
import { allTypes, isOffered } from '../../model/launch-facts.js';
import type { Subnet } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';

/**
 * Subnets that the group could add, roomiest first: in its VPC, as public or private as its own, with free
 * addresses, and in a zone not known to lack its types. It takes the need "vpc-subnets".
 */
export function spareSubnets(snapshot: Snapshot): Subnet[] {
  const used = groupOf(snapshot)?.subnets ?? [];
  const own = used.map((id) => lookUp(snapshot.subnets, id)).find((subnet) => subnet !== undefined);
  if (own?.vpc === undefined) return [];
  return Object.values(snapshot.subnets)
    .flatMap((fact) => ifKnown(fact) ?? [])
    .filter((subnet) => !used.includes(subnet.id) && subnet.vpc === own.vpc)
    .filter((subnet) => !subnet.publicAddresses === !own.publicAddresses && !subnet.ipv6Only === !own.ipv6Only)
    .filter((subnet) => subnet.ipv6Only || (subnet.freeAddresses ?? 0) > 0)
    .filter(
      ({ zone }) => zone !== undefined && allTypes(snapshot).every((type) => isOffered(snapshot, type, zone) !== false),
    )
    .sort((a, b) => (b.freeAddresses ?? 0) - (a.freeAddresses ?? 0));
}
