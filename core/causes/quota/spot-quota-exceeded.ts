import { onDemandFix } from '../capacity/spot-capacity-unavailable.js';
import type { Cause } from '../cause.js';
import { TYPE } from '../shared/patterns.js';
import { purchaseOf } from '../shared/purchase.js';
import { LAUNCH_FAULT } from '../traits.js';
import {
  quotaEvidence,
  quotaNeeds,
  quotaTooSmallForOne,
  raiseQuotaFix,
  raiseSomeQuotaFix,
  vcpuQuotas,
} from './vcpu-quotas.js';

export const spotQuotaExceeded = {
  id: 'spot-quota-exceeded',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['quotaCode'],
  doc: {
    meaning:
      "The account's Spot quota for the type's family is used up, or is 0. The message mentions a count, but the quota is in vCPUs.",
    confirm: "The type gives the quota's code, and its value is read from Service Quotas. Usage is not read.",
    fix: 'Raise the Spot quota of that family. On-Demand has a quota of its own, so On-Demand Instances can cover the missing capacity.',
  },
  sentences: [/Max(?:imum)? spot instance (?:request )?count (?:has been )?exceed/i],
  codes: ['MaxSpotInstanceCountExceeded'],
  values: [TYPE],
  disguises: ['fleet-quota-exceeded'],
  needs: (snapshot) => (purchaseOf(snapshot) === 'on-demand' ? [] : quotaNeeds(snapshot, 'Spot')),

  inspect(snapshot, _now, said) {
    const found = said && purchaseOf(snapshot) !== 'on-demand' && quotaTooSmallForOne(snapshot, 'Spot');
    return found ? { ...found, fixes: [...found.fixes, onDemandFix(snapshot)] } : undefined;
  },

  explain(said, snapshot) {
    if (purchaseOf(snapshot) === 'on-demand') return undefined;
    const quotas = vcpuQuotas(snapshot, 'Spot', said);
    const only = quotas.length === 1 ? quotas[0] : undefined;
    const raise = quotas.map((quota) => raiseQuotaFix(snapshot, quota));
    return {
      headline: `the Spot vCPU quota${only ? ` for ${only.family} types` : ''} has no room for another instance`,
      evidence: [
        ...quotas.map(quotaEvidence),
        'The quota counts the vCPUs of Spot Instances and open Spot requests in this account and Region. For GPU families it often starts at 0.',
      ],
      facts: { quotaCode: only?.code, quota: only?.value },
      fixes: [...(raise.length > 0 ? raise : [raiseSomeQuotaFix('Spot')]), onDemandFix(snapshot)],
    };
  },
} satisfies Cause;
