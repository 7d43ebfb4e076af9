import type { Cause } from '../cause.js';
import { accountRestricted } from './account-restricted.js';
import { ebsQuotaExceeded } from './ebs-quota-exceeded.js';
import { fleetQuotaExceeded } from './fleet-quota-exceeded.js';
import { freeTierRestriction } from './free-tier-restriction.js';
import { onDemandQuotaExceeded } from './on-demand-quota-exceeded.js';
import { spotQuotaExceeded } from './spot-quota-exceeded.js';

export const quotaCauses: Cause[] = [
  spotQuotaExceeded,
  onDemandQuotaExceeded,
  fleetQuotaExceeded,
  ebsQuotaExceeded,
  freeTierRestriction,
  accountRestricted,
];
