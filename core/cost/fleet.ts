// What a group buys. Each function gives nothing unless all that decides the price is known.
import type { Setting } from '../model/change.js';
import { ifKnown, lookUp } from '../model/fact.js';
import { type Source, typesOf } from '../model/launch.js';
import { imageOf, regionOf, zonesOf } from '../model/launch-facts.js';
import type { Market, Product } from '../model/prices.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';

/** A type that the group can launch. */
export interface Member extends Omit<Product, 'market'> {
  weight: number;
}

export interface Fleet {
  members: Member[];
  /** The desired capacity, by how it is bought. A market that has none is left out. */
  shares: { market: Market; units: number }[];
}

/** The settings that can change what a group buys. */
export const COST_SETTINGS: readonly Setting[] = [
  'instanceType',
  'instanceTypes',
  'tenancy',
  'spotMaxPrice',
  'onDemandBase',
  'onDemandPercentage',
  'desiredCapacity',
  'templateVersion',
];

/** A Dedicated Host is billed by itself, whatever runs on it. */
const TENANCIES = new Map<string, Member['tenancy']>([
  ['default', 'Shared'],
  ['dedicated', 'Dedicated'],
]);

/** The type as this source would launch it. */
export function memberOf(snapshot: Snapshot, source: Source, type: string): Member | undefined {
  const [settings, image] = [ifKnown(source.settings), imageOf(snapshot, source)];
  const asked = TENANCIES.get(settings?.tenancy || 'default');
  const tenancy = asked && snapshot.dedicatedVpc ? 'Dedicated' : asked;
  // A Marketplace image can have a fee of its own, and a reservation is paid for already.
  if (!settings || !tenancy || !image?.platform) return undefined;
  if (image.productCodes?.length || settings.capacityReservation) return undefined;
  const written = source.overrides?.find((override) => override.type === type)?.weight;
  const weight = groupOf(snapshot)?.weighted ? Number(written) : 1;
  return weight > 0 ? { type, platform: image.platform, tenancy, weight } : undefined;
}

/** Local Zones, Wavelength Zones and Outposts do not have their Region's prices. */
function hasRegionalPrices(snapshot: Snapshot): boolean {
  const region = regionOf(snapshot);
  const subnets = groupOf(snapshot)?.subnets ?? [];
  if (region === undefined || subnets.some((id) => lookUp(snapshot.subnets, id)?.outpost)) return false;
  return !zonesOf(snapshot).some((zone) => zone.startsWith(`${region}-`));
}

function usesReservations(snapshot: Snapshot): boolean {
  const { ids = [], resourceGroups = [], capacityTypes = [] } = groupOf(snapshot)?.reservations ?? {};
  return ids.length + resourceGroups.length + capacityTypes.length > 0;
}

/** In a launch configuration, the maximum price is what asks for Spot. */
function asksForSpot({ ref, settings }: Source): boolean {
  const { spot, spotMaxPrice } = ifKnown(settings) ?? {};
  return Boolean(ref.kind === 'configuration' ? spotMaxPrice : spot);
}

/** Auto Scaling rounds the On-Demand share up. */
function onDemandUnits({ launch }: Snapshot, units: number): number {
  if (launch.sources.some(asksForSpot)) return 0;
  const base = Math.min(units, launch.mixed?.onDemandBase ?? 0);
  return base + Math.ceil(((units - base) * (launch.mixed?.onDemandPercentage ?? 100)) / 100);
}

export function desiredUnits(snapshot: Snapshot): number | undefined {
  const group = groupOf(snapshot);
  return group?.desired ?? group?.min;
}

/** A group that wants no instance is taken with one, so that its types can still be compared. */
export function fleetOf(snapshot: Snapshot): Fleet | undefined {
  const { launch, deploy } = snapshot;
  const desired = desiredUnits(snapshot);
  const isUnresolved = deploy?.unresolved.some((one) => one !== 'templateVersion' && COST_SETTINGS.includes(one));
  const namesTypes = launch.sources.every((source) => typesOf(source).length > 0 && !source.matchingTypes);
  if (desired === undefined || isUnresolved || !namesTypes) return undefined;

  const members = launch.sources.flatMap((source) => typesOf(source).map((type) => memberOf(snapshot, source, type)));
  if (members.length === 0 || !members.every((member) => member !== undefined)) return undefined;
  if (!hasRegionalPrices(snapshot) || usesReservations(snapshot)) return undefined;

  const units = Math.max(1, desired);
  const onDemand = onDemandUnits(snapshot, units);
  const shares: Fleet['shares'] = [
    { market: 'on-demand', units: onDemand },
    { market: 'spot', units: units - onDemand },
  ];
  const isSoldAsSpot = members.every(({ platform, tenancy }) => platform.spot && tenancy === 'Shared');
  if (onDemand < units && !isSoldAsSpot) return undefined;
  return { members, shares: shares.filter((share) => share.units > 0) };
}

/** The prices that the fleet's cost needs. */
export function productsOf({ members, shares }: Fleet): Product[] {
  return shares.flatMap(({ market }) =>
    members.map(({ type, platform, tenancy }) => ({ type, market, platform, tenancy })),
  );
}
