import { ifKnown, lookUp } from '../../model/fact.js';
import { allTypes, isOffered } from '../../model/launch-facts.js';
import type { Subnet } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';

/** The Region, a Local Zone, a Wavelength Zone or an Outpost. A zone's name is its site's and one more letter. */
function siteOf({ outpost, zone }: Subnet): string | undefined {
  return outpost ?? zone?.slice(0, -1);
}

/** Routes are not read, so these are the signs that an instance would work in one as it does in the other. */
function isAlike(own: Subnet, other: Subnet): boolean {
  return (
    own.vpc === other.vpc &&
    siteOf(own) === siteOf(other) &&
    (own.purpose ?? '') === (other.purpose ?? '') &&
    !own.publicAddresses === !other.publicAddresses &&
    !own.ipv6Only === !other.ipv6Only
  );
}

/**
 * Subnets that the group could add, roomiest first: like one of its own, with free addresses, and in
 * a zone not known to lack its types. It takes the need "vpc-subnets".
 */
export function spareSubnets(snapshot: Snapshot): Subnet[] {
  const used = groupOf(snapshot)?.subnets ?? [];
  const own = used.flatMap((id) => lookUp(snapshot.subnets, id) ?? []).filter(({ vpc }) => vpc !== undefined);
  return Object.values(snapshot.subnets)
    .flatMap((fact) => ifKnown(fact) ?? [])
    .filter((subnet) => !used.includes(subnet.id) && own.some((one) => isAlike(one, subnet)))
    .filter((subnet) => subnet.ipv6Only || (subnet.freeAddresses ?? 0) > 0)
    .filter(
      ({ zone }) => zone !== undefined && allTypes(snapshot).every((type) => isOffered(snapshot, type, zone) !== false),
    )
    .sort((a, b) => (b.freeAddresses ?? 0) - (a.freeAddresses ?? 0));
}
