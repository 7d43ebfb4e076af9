import type { ChangeOf } from '../../model/change.js';
import { ifKnown } from '../../model/fact.js';
import { isLaunchKnown } from '../../model/launch-facts.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Cause, FixDraft } from '../cause.js';
import { LAUNCH_FAULT } from '../traits.js';

/** Spot prices drift, so a maximum just above today's would soon fail again. */
const HEADROOM = 1.25;

type Maximum = Pick<ChangeOf<'spotMaxPrice'>, 'of' | 'from'>;

function maximums({ launch }: Snapshot): Maximum[] {
  const ofSources = launch.sources.map(({ key, settings }) => ({ of: key, from: ifKnown(settings)?.spotMaxPrice }));
  return [{ from: launch.mixed?.spotMaxPrice }, ...ofSources].filter((one): one is Maximum & { from: string } =>
    Boolean(one.from),
  );
}

function fixes(snapshot: Snapshot, low: Maximum[], spotPrice: number): FixDraft[] {
  const setTo = (to: string | null): FixDraft['changes'] => low.map((one) => ({ setting: 'spotMaxPrice', ...one, to }));
  const raised = String(Number((spotPrice * HEADROOM).toPrecision(3)));
  const raise = {
    summary: `Raise the maximum to ${raised}, 25% above the Spot price. You pay the Spot price, not the maximum.`,
    changes: setTo(raised),
  };
  // In a launch configuration the price is what asks for Spot.
  const endsSpot = !snapshot.launch.mixed && snapshot.launch.sources.some(({ ref }) => ref.kind === 'configuration');
  const remove = {
    summary: endsSpot
      ? 'Remove the price. The launch configuration then buys On-Demand Instances, which cost more.'
      : 'Remove the maximum price. You pay the Spot price, and never more than the On-Demand price.',
    changes: setTo(null),
  };
  if (!(spotPrice > 0)) return [remove];
  return endsSpot ? [raise, remove] : [remove, raise];
}

export const spotPriceTooLow = {
  id: 'spot-price-too-low',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['maxPrice'],
  doc: {
    meaning: 'The maximum Spot price is below the price of the pool. Launches fail until the price falls.',
    confirm: "The maximum in the group's policy or launch template is compared with the price in the message.",
    fix: 'Remove the maximum, which then defaults to the On-Demand price, or raise it.',
  },
  sentences: [
    /(?:Spot (?:request|max(?:imum)?|bid)|max(?:imum)? Spot) price (?:of \S{1,12} )?is (?:(?:lower|less) than the (?:min|current|Spot)|too low)/i,
    /minimum required Spot (?:request )?(?:fulfil|price)/i,
    /Your Spot request price of \$?\d/i,
  ],
  codes: ['SpotMaxPriceTooLow', 'price-too-low'],
  values: [
    /request price of \$?(?<maxPrice>\d{1,4}(?:\.\d{1,8})?)/i,
    /fulfill?ment price of \$?(?<spotPrice>\d{1,4}(?:\.\d{1,8})?)/i,
  ],

  explain({ values }, snapshot) {
    const spotPrice = Number(values.spotPrice);
    const low = maximums(snapshot).filter(({ from }) => !(Number(from) >= spotPrice));
    if (isLaunchKnown(snapshot) && low.length === 0) return undefined;
    const maxPrice = low[0]?.from ?? values.maxPrice;
    const ofMaximum = maxPrice ? ` of ${maxPrice}` : '';
    const ofSpotPrice = values.spotPrice ? ` of ${values.spotPrice}` : '';
    return {
      headline: `the maximum Spot price${ofMaximum} is below the Spot price${ofSpotPrice}`,
      evidence: ['EC2 launches a Spot Instance only while its price per hour is at or under the maximum.'],
      facts: { maxPrice },
      fixes: fixes(snapshot, low.length > 0 ? low : [{ from: maxPrice ?? null }], spotPrice),
      basis: low.length > 0 && spotPrice > 0 ? 'confirmed' : 'message-only',
    };
  },
} satisfies Cause;
