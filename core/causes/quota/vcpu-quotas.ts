import { type Action, aws } from '../../model/action.js';
import { lookUp } from '../../model/fact.js';
import { capacityOf } from '../../model/group.js';
import { allTypes, capabilitiesOf } from '../../model/launch-facts.js';
import { groupBy } from '../../model/lists.js';
import { groupOf, type Need, type Snapshot } from '../../model/snapshot.js';
import { counted, listed } from '../../text/words.js';
import type { Finding, FixDraft, Said } from '../cause.js';

type Market = 'On-Demand' | 'Spot';

interface Family {
  name: string;
  types: RegExp;
  codes: Partial<Record<Market, string>>;
}

const STANDARD_CODES: Record<Market, string> = { 'On-Demand': 'L-1216C47A', Spot: 'L-34B43A08' };

/** The first match wins, so "inf" comes before the Standard "i". Mac types run on hosts and count against none. */
const FAMILIES: Family[] = [
  { name: 'G and VT', types: /^(?:g|vt)/, codes: { 'On-Demand': 'L-DB2E81BA', Spot: 'L-3819A6DF' } },
  { name: 'P', types: /^p/, codes: { 'On-Demand': 'L-417A185B', Spot: 'L-7212CCBC' } },
  { name: 'F', types: /^f/, codes: { 'On-Demand': 'L-74FC7D96', Spot: 'L-88CF9481' } },
  { name: 'X', types: /^x/, codes: { 'On-Demand': 'L-7295265B', Spot: 'L-E3A00192' } },
  { name: 'Inf', types: /^inf/, codes: { 'On-Demand': 'L-1945791B', Spot: 'L-B5D1601B' } },
  { name: 'Trn', types: /^trn/, codes: { 'On-Demand': 'L-2C3B7624', Spot: 'L-6B0D517C' } },
  { name: 'DL', types: /^dl/, codes: { 'On-Demand': 'L-6E869C2A', Spot: 'L-85EED4F7' } },
  { name: 'HPC', types: /^hpc/, codes: { 'On-Demand': 'L-F7808C92' } },
  { name: 'High Memory', types: /^u/, codes: { 'On-Demand': 'L-43DA4232' } },
  { name: 'Standard', types: /^(?!mac)[acdhimrtz]/, codes: STANDARD_CODES },
];

/** One vCPU quota, and the group's types that count against it. */
interface VcpuQuota {
  market: Market;
  family: string;
  code: string;
  types: string[];
  /** The vCPUs of each of those types that is known. */
  sizes: number[];
  /** Today's value, if it was read. */
  value?: number;
}

export function vcpuQuotas(snapshot: Snapshot, market: Market, said?: Said): VcpuQuota[] {
  const own = allTypes(snapshot);
  const named = said?.values.instanceType;
  const matching = snapshot.launch.sources.flatMap(({ matchingTypes }) =>
    matchingTypes?.state === 'known' ? matchingTypes.value : [],
  );
  const all = own.length + matching.length === 0 && named ? [named] : [...own, ...matching];
  return [...groupBy(all, (type) => FAMILIES.find(({ types }) => types.test(type)))].flatMap(([family, types]) => {
    const code = family?.codes[market];
    if (!family || !code) return [];
    const sizes = types.flatMap((type) => capabilitiesOf(snapshot, type)?.vcpus ?? []);
    return [{ market, family: family.name, code, types, sizes, value: lookUp(snapshot.quotas, code) }];
  });
}

export function quotaNeeds(snapshot: Snapshot, market: Market): Need[] {
  return vcpuQuotas(snapshot, market).map(({ code }): Need => `quota:ec2:${code}`);
}

export function raiseCommand(service: string, code: string, value: number | string): Action {
  return aws('service-quotas request-service-quota-increase', {
    'service-code': service,
    'quota-code': code,
    'desired-value': value,
  });
}

/** The instances that the group lacks, and a tenth of its size more, since a replacement may launch first. */
export function instancesToFit(snapshot: Snapshot): { missing: number; spare: number; desired: number } | undefined {
  const group = groupOf(snapshot);
  if (!group || group.weighted) return undefined;
  const { ready, desired } = capacityOf(group);
  return { missing: Math.max(0, desired - ready), spare: Math.max(1, Math.ceil(desired / 10)), desired };
}

/** What to ask for when the size of the need is not known. */
function doubled(limit: number, largest = 0): number {
  return Math.max(2 * limit, limit + largest, 32);
}

export function raiseQuotaFix(snapshot: Snapshot, quota: VcpuQuota, limitInMessage?: number): FixDraft {
  const limit = quota.value ?? limitInMessage;
  const each = Math.max(0, ...quota.sizes);
  const fit = each > 0 ? instancesToFit(snapshot) : undefined;
  const ask = (value: number | undefined, reason: string): FixDraft => ({
    summary: `Raise the ${quota.market} quota for ${quota.family} types${value ? ` to ${value} vCPUs` : ''}. ${reason} The request is free. AWS can take from minutes to days.`,
    actions: [raiseCommand('ec2', quota.code, value ?? 'VCPUS')],
    notChecked: ['what other instances use', 'open requests'],
  });
  if (!fit)
    return limit === undefined
      ? ask(undefined, 'Count every running instance of those types.')
      : ask(doubled(limit, each), `It is ${limit} now.`);
  const count = fit.spare + (limit === undefined ? fit.desired : fit.missing);
  const room = `${counted(count, limit === undefined ? 'instance' : 'more instance')} of ${counted(each, 'vCPU')}, with ${fit.spare} spare for replacements`;
  return limit === undefined
    ? ask(count * each, `That fits ${room}. Add the vCPUs that run outside this group.`)
    : ask(limit + count * each, `That fits ${room}.`);
}

/** The fix for when the type, and so the quota, is not known. */
export function raiseSomeQuotaFix(market: Market, limit?: number): FixDraft {
  const others = FAMILIES.slice(0, 4).map(({ name, codes }) => `${codes[market]} for ${name}`);
  return {
    summary: `Raise the ${market} vCPU quota of the type's family. This command is for Standard types (A, C, D, H, I, M, R, T, Z). Use ${listed(others)}.`,
    actions: [raiseCommand('ec2', STANDARD_CODES[market], limit === undefined ? 'VCPUS' : doubled(limit))],
    notChecked: ['how many vCPUs the group needs'],
  };
}

export function quotaEvidence({ market, family, code, types, value }: VcpuQuota): string {
  const size = value === undefined ? '' : `, which is ${counted(value, 'vCPU')}`;
  return `${listed(types, 3)} ${types.length === 1 ? 'counts' : 'count'} against the ${market} quota for ${family} types (${code})${size}.`;
}

/** The finding for quotas that are all too small for even one instance. Nothing if any has room, or is unread. */
export function quotaTooSmallForOne(snapshot: Snapshot, market: Market): Finding | undefined {
  const quotas = vcpuQuotas(snapshot, market);
  const [first] = quotas;
  const tooSmall = ({ value, sizes, types }: VcpuQuota): boolean =>
    value !== undefined && value < (sizes.length === types.length ? Math.min(...sizes) : 1);
  if (!first || !quotas.every(tooSmall)) return undefined;
  return {
    headline: `the ${market} quota for ${first.family} types is ${counted(first.value ?? 0, 'vCPU')}, too small for one instance`,
    evidence: quotas.map(quotaEvidence),
    facts: { quotaCode: first.code, quota: first.value },
    fixes: quotas.map((quota) => raiseQuotaFix(snapshot, quota)),
  };
}
