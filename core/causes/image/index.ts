import type { Cause } from '../cause.js';
import { amiDisabled } from './ami-disabled.js';
import { amiNotAuthorized } from './ami-not-authorized.js';
import { amiNotFound } from './ami-not-found.js';
import { amiPending } from './ami-pending.js';
import { amiTypeIncompatible } from './ami-type-incompatible.js';
import { architectureMismatch } from './architecture-mismatch.js';
import { marketplaceSubscriptionRequired } from './marketplace-subscription-required.js';

export const imageCauses: Cause[] = [
  architectureMismatch,
  amiTypeIncompatible,
  amiNotFound,
  amiNotAuthorized,
  amiDisabled,
  amiPending,
  marketplaceSubscriptionRequired,
];
