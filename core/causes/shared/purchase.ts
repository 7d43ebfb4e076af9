import { ifKnown } from '../../model/fact.js';
import { isLaunchKnown } from '../../model/launch-facts.js';
import type { Snapshot } from '../../model/snapshot.js';

/** How the group buys its instances. Undefined when that was not read. */
export function purchaseOf(snapshot: Snapshot): 'on-demand' | 'spot' | 'both' | undefined {
  if (!isLaunchKnown(snapshot)) return undefined;
  const { mixed, sources } = snapshot.launch;
  if (sources.some(({ settings }) => ifKnown(settings)?.spot)) return 'spot';
  const percentage = mixed?.onDemandPercentage ?? 100;
  if (percentage === 100) return 'on-demand';
  return percentage === 0 && !mixed?.onDemandBase ? 'spot' : 'both';
}
