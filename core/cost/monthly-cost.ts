import type { Source } from '../model/launch.js';
import { zonesOf } from '../model/launch-facts.js';
import { type Product, termsOf } from '../model/prices.js';
import type { Snapshot } from '../model/snapshot.js';
import { type Fleet, fleetOf, memberOf } from './fleet.js';

/** AWS's own calculator uses this. */
const HOURS_IN_A_MONTH = 730;

/** Auto Scaling chooses among a group's types and zones, so a cost can lie anywhere in a range. */
export interface Range {
  low: number;
  high: number;
}

/** One price On-Demand. For Spot, one for each of the group's zones that sells the type. */
function hourlyPrices(snapshot: Snapshot, product: Product): number[] {
  const zones = zonesOf(snapshot);
  return snapshot.prices
    .filter((price) => price.type === product.type && termsOf(price) === termsOf(product))
    .filter(({ market, zone = '' }) => market === 'on-demand' || zones.includes(zone))
    .map(({ hourly }) => hourly);
}

/** Undefined unless every type has its price. */
export function monthlyCost(snapshot: Snapshot, { members, shares }: Fleet): Range | undefined {
  const total = { low: 0, high: 0 };
  for (const { market, units } of shares) {
    const byMember = members.map(({ weight, ...member }) => {
      const instances = Math.ceil(units / weight);
      return hourlyPrices(snapshot, { ...member, market }).map((hourly) => hourly * HOURS_IN_A_MONTH * instances);
    });
    if (byMember.some((costs) => costs.length === 0)) return undefined;
    total.low += Math.min(...byMember.flat());
    total.high += Math.max(...byMember.flat());
  }
  return total;
}

/** The group as it would be with each of these types alone, in the place of `original`. */
export function fleetsWith(snapshot: Snapshot, source: Source, original: string, types: readonly string[]): Fleet[] {
  const [fleet, member] = [fleetOf(snapshot), memberOf(snapshot, source, original)];
  return fleet && member ? types.map((type) => ({ ...fleet, members: [{ ...member, type }] })) : [];
}
