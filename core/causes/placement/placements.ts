import type { Change } from '../../model/change.js';
import { type Fact, factOf, ifKnown } from '../../model/fact.js';
import type { Source } from '../../model/launch.js';
import { isLaunchKnown, placementGroupOf } from '../../model/launch-facts.js';
import { groupBy } from '../../model/lists.js';
import type { PlacementGroup } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';

/** A placement group in use, and the sources whose instances join it. */
export interface Placement {
  name: string;
  fact: Fact<PlacementGroup>;
  strategy?: string;
  sources: Source[];
}

export function placementsOf(snapshot: Snapshot): Placement[] {
  const byName = groupBy(snapshot.launch.sources, (source) => placementGroupOf(snapshot, source));
  const own = groupOf(snapshot)?.placementGroup;
  return [...(own !== undefined && byName.size === 0 ? [[own, []] as [string, Source[]]] : byName)].flatMap(
    ([name, sources]) => {
      if (name === undefined) return [];
      const fact = factOf(snapshot.placementGroups, name);
      return [{ name, fact, strategy: ifKnown(fact)?.strategy, sources }];
    },
  );
}

/** Whether today's facts rule out a placement group of this strategy, so that a message about one is old. */
export function rulesOutStrategy(snapshot: Snapshot, strategy: string): boolean {
  return (
    isLaunchKnown(snapshot) && placementsOf(snapshot).every((p) => p.strategy !== undefined && p.strategy !== strategy)
  );
}

/** "Placement group "hot-path"", or "The placement group" when its name is not known. */
export function placementLabel(name: string | undefined): string {
  return name === undefined ? 'The placement group' : `Placement group ${quoted(name)}`;
}

/** Takes the name out wherever it is written. A template's own would apply once the group's is gone. */
function removals(snapshot: Snapshot, name: string | undefined): Change[] {
  const inSources = snapshot.launch.sources
    .filter((source) => name !== undefined && ifKnown(source.settings)?.placementGroup === name)
    .map((source): Change => ({ setting: 'placementGroup', of: source.key, from: name ?? null, to: null }));
  const onGroup = inSources.length === 0 || groupOf(snapshot)?.placementGroup === name;
  return onGroup ? [{ setting: 'placementGroup', from: name ?? null, to: null }, ...inSources] : inSources;
}

export function removePlacementFix(snapshot: Snapshot, name: string | undefined, loss: string): FixDraft {
  return {
    summary: `Remove the placement group. The cost stays the same; ${loss}.`,
    changes: removals(snapshot, name),
  };
}

export const CLUSTER_LOSS = 'you lose low latency between instances';
