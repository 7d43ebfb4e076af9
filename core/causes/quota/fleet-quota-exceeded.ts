import type { Cause } from '../cause.js';
import { purchaseOf } from '../shared/purchase.js';
import { LAUNCH_FAULT } from '../traits.js';
import { supportCaseFix } from './account-restricted.js';
import { quotaEvidence, raiseQuotaFix, raiseSomeQuotaFix, vcpuQuotas } from './vcpu-quotas.js';

export const fleetQuotaExceeded = {
  id: 'fleet-quota-exceeded',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  doc: {
    meaning:
      'The message names a quota of fleet requests. In public reports the real cause is a vCPU quota of 0, or a new or restricted account.',
    confirm:
      "The vCPU quota of the group's types is read. If it is too small for one instance, that is reported instead. Whether the account is restricted cannot be read.",
    fix: 'Raise the vCPU quota if it is 0. Otherwise ask AWS Support to remove the restriction.',
  },
  sentences: [/(?:quota|limit) for (?:the )?max(?:imum)? Fleet|maximum (?:number of )?(?:Spot )?Fleet Requests/i],
  codes: ['MaxFleetCountExceeded', 'MaxSpotFleetRequestCountExceeded'],

  explain(_said, snapshot) {
    const market = purchaseOf(snapshot) === 'spot' ? 'Spot' : 'On-Demand';
    const quotas = vcpuQuotas(snapshot, market);
    const unread = quotas.filter(({ value }) => value === undefined);
    const ruledOut = quotas.length > 0 && unread.length === 0;
    const raise =
      quotas.length > 0 ? unread.map((quota) => raiseQuotaFix(snapshot, quota)) : [raiseSomeQuotaFix(market, 0)];
    return {
      headline: `AWS refuses fleet requests: ${ruledOut ? 'the account may be restricted' : 'a vCPU quota may be 0, or the account restricted'}`,
      evidence: [
        'This message rarely means too many fleets. It is mostly seen with a vCPU quota of 0, or in a new or restricted account.',
        ...quotas.map(quotaEvidence),
      ],
      fixes: [
        ...raise.map((fix) => ({
          ...fix,
          summary: `Look at the vCPU quota, and act only if it is near 0. ${fix.summary}`,
        })),
        supportCaseFix('Ask AWS Support whether the account is restricted, and quote the message.'),
      ],
      notChecked: ['whether the account is restricted'],
    };
  },
} satisfies Cause;
