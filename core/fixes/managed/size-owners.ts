// An ECS capacity provider or Cluster Autoscaler sets a group's size. The rest of the group is its user's.
import type { Change } from '../../model/change.js';
import { lookUp } from '../../model/fact.js';
import { capabilitiesOf, zonesOf } from '../../model/launch-facts.js';
import { distinct, distinctBy } from '../../model/lists.js';
import { sizeOwnerOf } from '../../model/manager.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { listed, sizeOf } from '../../text/words.js';
import { type FixPlan, planOf } from '../plan.js';
import { changesOf } from './redirect.js';

function advice(summary: string, { base }: FixPlan, advises?: FixPlan['advises']): FixPlan {
  return planOf({ summary, advises }, base);
}

/** To take the size out of the code is no such fix. */
function setsSize(plan: FixPlan): boolean {
  const inWords = plan.advises === 'minSize';
  return inWords || changesOf(plan).some(({ setting, to }) => setting === 'desiredCapacity' && to !== null);
}

function liftsProtection({ changes, actions }: FixPlan): boolean {
  return (
    changes.some(({ setting, to }) => setting === 'scaleInProtectedInstances' && to === 'Refresh') ||
    actions.some((action) => action.kind === 'aws' && action.call === 'autoscaling set-instance-protection')
  );
}

function forEcs(plan: FixPlan): FixPlan {
  if (setsSize(plan)) return advice('Leave the desired capacity to the ECS capacity provider, which sets it.', plan);
  if (!liftsProtection(plan)) return plan;
  return advice(
    'ECS protects the hosts that run tasks, so keep that protection. Set the old container instances to DRAINING, ' +
      'a few at a time. ECS moves their service tasks, and releases each host when it is empty.',
    plan,
  );
}

function addsOtherSize(change: Change, snapshot: Snapshot): boolean {
  const sizesOf = (types: string[] | null): string[] =>
    distinct((types ?? []).flatMap((type) => capabilitiesOf(snapshot, type) ?? []).map(sizeOf));
  return change.setting === 'instanceTypes' && sizesOf(change.to).length > Math.max(1, sizesOf(change.from).length);
}

/** The subnets that the fix adds in other zones, if the group keeps its own. */
function addedElsewhere({ changes, base }: FixPlan, zone: string): string[] {
  const isElsewhere = (id: string): boolean => (lookUp(base.subnets, id)?.zone ?? zone) !== zone;
  return changes.flatMap((change) =>
    change.setting === 'subnets' && change.from?.every((id) => change.to?.includes(id))
      ? (change.to ?? []).filter(isElsewhere)
      : [],
  );
}

function forClusterAutoscaler(plan: FixPlan): FixPlan {
  const { base, changes, advises } = plan;
  if (setsSize(plan)) return advice('Leave the desired capacity to Cluster Autoscaler, which sets it.', plan);
  if (changes.some((change) => addsOtherSize(change, base))) {
    const words = 'Use other types, all with the same vCPUs and memory. Cluster Autoscaler needs types of one size.';
    return advice(words, plan, 'instanceTypes');
  }
  const [zone, ...others] = zonesOf(base);
  if (zone === undefined || others.length > 0) return plan;
  const pinned = `The nodes may be in ${zone} alone on purpose, since a pod's volume cannot leave its zone.`;
  const added = addedElsewhere(plan, zone);
  if (added.length > 0) {
    const second = `Give Cluster Autoscaler a second node group like this one, in ${listed(added, 6, 'or')}.`;
    return { ...advice(`${second} ${pinned}`, plan), checked: plan.checked, notChecked: plan.notChecked };
  }
  const movesZone = advises === 'subnets' || changes.some(({ setting }) => setting === 'subnets');
  const caveat = `${pinned} If so, keep a node group there, and add a second one for another zone.`;
  return movesZone ? { ...plan, caveat } : plan;
}

/** A note's fixes, with advice in place of those that would work against the size's owner. */
export function respectingSizeOwner(plans: readonly FixPlan[], snapshot: Snapshot): FixPlan[] {
  const owner = sizeOwnerOf(groupOf(snapshot));
  if (!owner) return [...plans];
  return distinctBy(plans.map(owner === 'ecs' ? forEcs : forClusterAutoscaler), ({ summary }) => summary);
}
