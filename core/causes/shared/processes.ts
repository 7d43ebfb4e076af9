import { ifKnown } from '../../model/fact.js';
import { isActive } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';

/** The suspended processes that keep the group from its capacity, or its refresh from its end. */
export function processesInTheWay(snapshot: Snapshot): string[] {
  const group = groupOf(snapshot);
  if (!group) return [];
  const refreshing = ifKnown(snapshot.refreshes)?.some(isActive);
  // An unhealthy instance counts toward the size until it is terminated, so resuming Launch replaces nothing.
  const replacing = group.instances.some(({ healthy }) => !healthy);
  const balanced = group.targetGroups.length + group.loadBalancers.length + group.otherTrafficSources.length > 0;
  const needed = [
    ...(refreshing ? ['InstanceRefresh'] : []),
    'Launch',
    ...(refreshing || replacing ? ['Terminate'] : []),
    ...(replacing ? ['HealthCheck', 'ReplaceUnhealthy'] : []),
    ...(balanced ? ['AddToLoadBalancer'] : []),
  ];
  return needed.filter((name) => group.suspended.some(({ process }) => process === name));
}
