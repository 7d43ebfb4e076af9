import type { Group } from '../model/group.js';
import type { HealthSample } from '../model/observed.js';
import type { TargetHealth } from '../model/resources.js';
import type { Snapshot } from '../model/snapshot.js';
import { MINUTE, secondsBetween } from '../model/time.js';
import { type Summary, summarise } from './statistics.js';

/** An instance turned healthy more than `after` and at most `by` seconds after it went in service. */
export interface HealthTime {
  sample: HealthSample;
  after: number;
  by: number;
}

/** Looks come two minutes apart. Bounds much wider than that say nothing about the boot. */
const WIDEST_BOUNDS = 6 * MINUTE;

export function healthTimes({ observed }: Snapshot): HealthTime[] {
  return observed.health.flatMap((sample) => {
    const { inServiceAt, lastUnhealthyAt = inServiceAt, firstHealthyAt } = sample;
    if (firstHealthyAt === undefined || firstHealthyAt - lastUnhealthyAt > WIDEST_BOUNDS) return [];
    const since = (at: number): number => Math.max(0, secondsBetween(inServiceAt, at));
    return [{ sample, after: since(lastUnhealthyAt), by: since(firstHealthyAt) }];
  });
}

/** Of the upper bounds, so it errs on the slow side. */
export function healthSummary(snapshot: Snapshot): Summary | undefined {
  return summarise(healthTimes(snapshot).map(({ by }) => by));
}

export function hasLoadBalancer(group: Group): boolean {
  return group.targetGroups.length + group.loadBalancers.length + group.otherTrafficSources.length > 0;
}

export function checksApplication(group: Group): boolean {
  return group.healthCheckTypes.some((type) => type === 'ELB' || type === 'VPC_LATTICE');
}

/** A server that is still starting refuses the connection or answers 5xx. */
export function wasAnswered({ description = '' }: TargetHealth): boolean {
  return /codes: \[[34]\d\d/.test(description);
}
