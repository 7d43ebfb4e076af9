import { counted } from '../../text/words.js';
import type { Cause } from '../cause.js';
import { onlyInLaunch } from '../shared/call-context.js';
import { TYPE } from '../shared/patterns.js';
import { purchaseOf } from '../shared/purchase.js';
import { LAUNCH_FAULT } from '../traits.js';
import { raisedSince } from './raised-since.js';
import {
  quotaEvidence,
  quotaNeeds,
  quotaTooSmallForOne,
  raiseQuotaFix,
  raiseSomeQuotaFix,
  vcpuQuotas,
} from './vcpu-quotas.js';

export const onDemandQuotaExceeded = {
  id: 'on-demand-quota-exceeded',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['quotaCode', 'quota'],
  doc: {
    meaning:
      "The account's On-Demand vCPU quota for the type's family is used up in this Region. For GPU and other special families it starts at 0. Old messages count instances.",
    confirm: "The type gives the quota's code, and its value is read from Service Quotas. Usage is not read.",
    fix: 'Raise the quota, with room for the instances that a refresh launches before it terminates old ones.',
  },
  sentences: [
    /requested more vCPU|Instances\W{1,3}VcpuLimit|more vCPU capacity than your/i,
    /your current vCPU limit of \d/i,
    /bucket that the specified instance type/i,
    /limit of \d{1,6} allows for the specified instance type/i,
    /requested more instances \(\d{1,6}\)|than your current instance limit/i,
    /instance\(s\) are already running/i,
    onlyInLaunch(/instances are already running/),
    /quota allows for \d{1,6} more running|running instance\(s\)\. You requested at least/i,
    /limit on the number of (?:instances you can run concurrently|vCPUs \(virtual processing units\))/i,
  ],
  codes: ['VcpuLimitExceeded', 'InstanceLimitExceeded'],
  values: [/vCPU limit of (?<vcpuLimit>\d{1,7})\b/i, /instance limit of (?<instanceLimit>\d{1,7})\b/i, TYPE],
  disguises: ['fleet-quota-exceeded'],
  needs: (snapshot) => quotaNeeds(snapshot, 'On-Demand'),

  inspect: (snapshot, _now, said) =>
    said && purchaseOf(snapshot) !== 'spot' ? quotaTooSmallForOne(snapshot, 'On-Demand') : undefined,

  explain(said, snapshot, now) {
    const limitInMessage = said.values.vcpuLimit === undefined ? undefined : Number(said.values.vcpuLimit);
    const all = vcpuQuotas(snapshot, 'On-Demand', said);
    const same = all.filter(({ value }) => limitInMessage !== undefined && value === limitInMessage);
    const quotas = same.length > 0 ? same : all;
    const only = quotas.length === 1 ? quotas[0] : undefined;
    if (limitInMessage !== undefined && only?.value !== undefined && only.value > limitInMessage) {
      return raisedSince(said, now, limitInMessage, only.value, 'vCPUs');
    }
    const limit = only?.value ?? limitInMessage;
    const name = `the On-Demand vCPU quota${only ? ` for ${only.family} types` : ''}`;
    const used = limit === undefined ? 'is used up' : `(${counted(limit, 'vCPU')}) is too small`;
    return {
      headline: `${name} ${limit === 0 ? 'is 0' : used}`,
      evidence: [
        ...quotas.map(quotaEvidence),
        limit === 0
          ? 'The quota starts at 0 for GPU and other special families, and in some new accounts.'
          : 'Every running On-Demand Instance of the family counts, in this account and Region.',
      ],
      facts: { quotaCode: only?.code, quota: limit },
      fixes:
        quotas.length > 0
          ? quotas.map((quota) => raiseQuotaFix(snapshot, quota, limitInMessage))
          : [raiseSomeQuotaFix('On-Demand', limitInMessage)],
      basis: same.length > 0 ? 'confirmed' : 'message-only',
    };
  },
} satisfies Cause;
