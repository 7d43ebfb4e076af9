import { ifKnown } from '../../model/fact.js';
import { isLaunchKnown } from '../../model/launch-facts.js';
import type { Cause, FixDraft } from '../cause.js';
import { IMAGE } from '../shared/patterns.js';
import { LAUNCH_FAULT } from '../traits.js';
import { imageFinding, imageUses, otherImageFix } from './images.js';

export const marketplaceSubscriptionRequired = {
  id: 'marketplace-subscription-required',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['imageId', 'productCode'],
  doc: {
    meaning:
      'The image is an AWS Marketplace product, or was built from one, and this account has not accepted its terms. Each account must accept them, even for a free product.',
    confirm: "The image's product code shows which product it is. The subscription itself is not read.",
    fix: 'Subscribe on the page that the message names, while signed in to the account that launches.',
  },
  sentences: [
    /in order to use this (?:AWS )?Marketplace/i,
    /marketplace[^.]{0,60}(?:accept (?:the )?terms|(?:need|have) to subscribe|must subscribe)/i,
    /need to accept terms and subscribe|accept terms and subscribe\. To do so/i,
    /subscription to ProductCode (?<productCode>[a-z0-9]{20,40}) (?:is )?required/i,
  ],
  // Only the code is kept, so that the link in the fix can lead nowhere but to AWS.
  values: [/marketplace\/pp\/?\?sku=(?<productCode>[a-z0-9]{20,40})\b/i, IMAGE],

  explain({ values }, snapshot) {
    const uses = imageUses(snapshot).filter(({ fact }) => ifKnown(fact)?.productCodes?.length !== 0);
    if (uses.length === 0 && isLaunchKnown(snapshot)) return undefined;
    const sold = uses.filter(({ fact }) => ifKnown(fact)?.productCodes);
    const productCode = values.productCode ?? (sold[0] && ifKnown(sold[0].fact)?.productCodes?.[0]);
    const account = snapshot.subject.account ? `account ${snapshot.subject.account}` : 'the account that launches';
    const page = productCode && `https://aws.amazon.com/marketplace/pp?sku=${encodeURIComponent(productCode)}`;
    const finding = imageFinding(snapshot, sold.length > 0 ? sold : uses, values.imageId, {
      is: 'needs an AWS Marketplace subscription',
      evidence: ['Each account must accept the terms of a Marketplace product, even a free one.'],
      fixes: [otherImageFix(uses)],
    });
    const subscribe: FixDraft = {
      summary: `Sign in to ${account} and subscribe on the product's Marketplace page. Read its price first.`,
      actions: page ? [{ kind: 'link', url: page }] : [],
    };
    return { ...finding, facts: { ...finding.facts, productCode }, fixes: [subscribe, ...finding.fixes] };
  },
} satisfies Cause;
