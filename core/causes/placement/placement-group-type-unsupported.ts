import { ifKnown } from '../../model/fact.js';
import { typesOf } from '../../model/launch.js';
import { capabilitiesOf, noLongerUses } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Snapshot } from '../../model/snapshot.js';
import { listed } from '../../text/words.js';
import type { Cause, FixDraft } from '../cause.js';
import { TYPE } from '../shared/patterns.js';
import { refusesStrategy } from '../shared/type-fit.js';
import { affectsOnlySomeTypes, dropTypesFix, replaceTypesFix, type TypeUse, usesOf } from '../shared/type-fixes.js';
import { LAUNCH_FAULT } from '../traits.js';
import { CLUSTER_LOSS, placementLabel, placementsOf, removePlacementFix, rulesOutStrategy } from './placements.js';

function refuses(snapshot: Snapshot, name: string, strategy: string): boolean {
  const type = capabilitiesOf(snapshot, name);
  return type !== undefined && refusesStrategy(type, strategy);
}

function supportsOnly(snapshot: Snapshot, name: string): string[] {
  const type = capabilitiesOf(snapshot, name);
  return type && refusesStrategy(type, 'cluster') ? [`${name} supports only ${listed(type.placementStrategies)}.`] : [];
}

function fixes(snapshot: Snapshot, name: string | undefined, faulty: TypeUse[], strategy: string): FixDraft[] {
  return [
    ...dropTypesFix(faulty),
    removePlacementFix(snapshot, name, CLUSTER_LOSS),
    ...replaceTypesFix(snapshot, faulty, { strategy }),
  ];
}

export const placementGroupTypeUnsupported = {
  id: 'placement-group-type-unsupported',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['instanceType', 'strategy'],
  doc: {
    meaning:
      "The instance type cannot join a placement group of this strategy. Burstable (t2, t3, t3a, t4g), flex and Mac types support spread and partition, but not cluster. AWS's message wrongly suggests that the type supports no placement group.",
    confirm: "The placement group's strategy is compared with the strategies that each of the group's types supports.",
    fix: 'Remove the placement group, or use a type that supports its strategy. A longer wait or another health check changes nothing.',
  },
  sentences: [
    /placement groups? (?:may|can) ?not be used/i,
    /instance type or change the placement group strategy/i,
    /placement groups? (?:are|is) not supported (?:by|for|on|with) (?:the |this |instance)/i,
    /instance type[^.]{0,40}(?:\.\w{1,20}\W{0,2})? (?:does not|doesn't) support (?:the )?(?:\w{1,20} )?placement (?:group|strateg)/i,
  ],
  values: [TYPE],
  disguises: ['unsupported-configuration'],
  needs: () => ['offerings'],

  inspect(snapshot) {
    for (const { name, strategy, sources } of placementsOf(snapshot)) {
      if (strategy === undefined) continue;
      const faulty = sources.flatMap((source) =>
        typesOf(source)
          .filter((type) => refuses(snapshot, type, strategy))
          .map((type) => ({ type, source })),
      );
      // Auto Scaling picks among the types that match requirements, so one that fits is enough.
      const matching = sources.flatMap((source) => (source.matchingTypes && ifKnown(source.matchingTypes)) ?? []);
      const noneMatches = matching.length > 0 && matching.every((type) => refuses(snapshot, type, strategy));
      const types = distinct(noneMatches ? matching : faulty.map((use) => use.type));
      if (types.length === 0) continue;
      return {
        headline: `${listed(types, 3)} cannot join a ${strategy} placement group`,
        evidence: [
          `${placementLabel(name)} uses the ${strategy} strategy.`,
          ...types.slice(0, 3).flatMap((type) => supportsOnly(snapshot, type)),
        ],
        facts: { instanceType: types[0], instanceTypes: types, placementGroup: name, strategy },
        fixes: fixes(snapshot, name, faulty, strategy),
        partial: affectsOnlySomeTypes(snapshot, faulty),
      };
    }
    return undefined;
  },

  explain({ values: { instanceType } }, snapshot) {
    if (noLongerUses(snapshot, instanceType) || rulesOutStrategy(snapshot, 'cluster')) return undefined;
    const name = placementsOf(snapshot)[0]?.name;
    const faulty = usesOf(snapshot, instanceType);
    return {
      headline: `${instanceType ?? 'the instance type'} cannot join a cluster placement group`,
      evidence: [
        'AWS gives this message when the placement group uses the cluster strategy.',
        ...(instanceType ? supportsOnly(snapshot, instanceType) : []),
      ],
      facts: { placementGroup: name },
      fixes: fixes(snapshot, name, faulty, 'cluster'),
      partial: affectsOnlySomeTypes(snapshot, faulty),
    };
  },
} satisfies Cause;
