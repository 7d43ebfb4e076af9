import { aws } from '../../model/action.js';
import { ifKnown, lookUp } from '../../model/fact.js';
import type { Volume } from '../../model/launch.js';
import { imageOf } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Need, Snapshot } from '../../model/snapshot.js';
import { listed } from '../../text/words.js';
import type { Cause, FixDraft, Said } from '../cause.js';
import { aloneOrInLaunch } from '../shared/call-context.js';
import { LAUNCH_FAULT } from '../traits.js';
import { raisedSince } from './raised-since.js';
import { instancesToFit, raiseCommand } from './vcpu-quotas.js';

type Unit = 'TiB' | 'IOPS';

const CODES: Record<Unit, Partial<Record<string, string>>> = {
  TiB: {
    gp3: 'L-7A658B76',
    gp2: 'L-D18FCD1D',
    io1: 'L-FD252861',
    io2: 'L-09BD8365',
    st1: 'L-82ACEF56',
    sc1: 'L-17AF77E8',
    standard: 'L-9CF3C2EB',
  },
  IOPS: { io1: 'L-B3A130E6', io2: 'L-8D977E7E' },
};

/** One instance's volumes: the image's, with the template's settings laid over them. */
function volumesOf(snapshot: Snapshot): Volume[] {
  const [source] = snapshot.launch.sources;
  if (!source) return [];
  const byDevice = new Map(imageOf(snapshot, source)?.volumes.map((volume) => [volume.device, volume]));
  for (const { device, size, type, iops } of ifKnown(source.settings)?.volumes ?? []) {
    const base = byDevice.get(device);
    byDevice.set(device, { device, size: size ?? base?.size, type: type ?? base?.type, iops: iops ?? base?.iops });
  }
  return [...byDevice.values()];
}

function unitOf(said: Said | undefined): Unit {
  return said && /IOPS ?limit/i.test(said.message) ? 'IOPS' : 'TiB';
}

function quotasOf(snapshot: Snapshot, said: Said | undefined): { type: string; code: string }[] {
  const named = said?.values.volumeType?.toLowerCase();
  const types = named ? [named] : distinct(volumesOf(snapshot).map(({ type }) => type));
  return Object.entries(CODES[unitOf(said)]).flatMap(([type, code]) =>
    code && types.includes(type) ? [{ type, code }] : [],
  );
}

/** Room for the missing instances, and at least a fifth more than today. */
function quotaToRequest(snapshot: Snapshot, type: string, unit: Unit, limit: number): number {
  const fit = instancesToFit(snapshot);
  const each = volumesOf(snapshot)
    .filter((volume) => volume.type === type)
    .reduce((sum, { size = 0, iops = 0 }) => sum + (unit === 'TiB' ? size / 1024 : iops), 0);
  return Math.ceil(limit + Math.max(limit / 5, fit ? each * (fit.missing + fit.spare) : 0, 1));
}

export const ebsQuotaExceeded = {
  id: 'ebs-quota-exceeded',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['quotaCode', 'quota'],
  doc: {
    meaning:
      "The Region's quota of EBS storage, or of provisioned IOPS, for one volume type is used up. Volumes left behind by terminated instances often fill it.",
    confirm:
      'The volume type comes from the message or the launch template, and its quota is read. Volumes are not listed.',
    fix: 'Delete unattached volumes that nobody needs, or raise the quota.',
  },
  sentences: [
    /VolumeLimitExceeded\W{1,3}Volume limit/i,
    aloneOrInLaunch(/\bVolume limit exceeded/),
    /exceeded your maximum (?:gp\d|io\d|st1|sc1|standard|magnetic|EBS) (?:storage|IOPS)/i,
    /Elastic Block Store service limit increase/i,
    /limit on your Amazon EBS volume storage/i,
  ],
  codes: ['VolumeLimitExceeded', 'MaxIOPSLimitExceeded'],
  values: [
    /maximum (?<volumeType>gp[23]|io[12]|st1|sc1|standard) (?:storage|IOPS)/i,
    /(?:storage|IOPS) limit of (?<limit>\d{1,9}) ?(?:TiB|IOPS|in this)/i,
  ],
  needs: (snapshot, said) => quotasOf(snapshot, said).map(({ code }): Need => `quota:ebs:${code}`),

  explain(said, snapshot, now) {
    const unit = unitOf(said);
    const quotas = quotasOf(snapshot, said);
    const only = quotas.length === 1 ? quotas[0] : undefined;
    const limitInMessage = said.values.limit === undefined ? undefined : Number(said.values.limit);
    const value = lookUp(snapshot.quotas, only?.code);
    if (limitInMessage !== undefined && value !== undefined && value > limitInMessage)
      return raisedSince(said, now, limitInMessage, value, unit);

    const raise = quotas.map(({ type, code }): FixDraft => {
      const limit = lookUp(snapshot.quotas, code) ?? limitInMessage;
      const to = limit === undefined ? undefined : quotaToRequest(snapshot, type, unit, limit);
      return {
        summary: `Raise the ${type} quota${to ? ` to ${to} ${unit}` : ''}. The request is free.`,
        actions: [raiseCommand('ebs', code, to ?? unit.toUpperCase())],
      };
    });
    const codes = Object.entries(CODES[unit]);
    const raiseSome: FixDraft = {
      summary: `Raise the quota of the volume type: ${listed(
        codes.slice(0, 4).map(([type, code]) => `${code} for ${type}`),
        4,
        'or',
      )}.`,
      actions: [raiseCommand('ebs', 'QUOTA_CODE', unit.toUpperCase())],
    };
    const limit = value ?? limitInMessage;
    const resource = unit === 'TiB' ? 'storage' : 'IOPS';
    const size = limit === undefined ? '' : ` (${limit} ${unit})`;
    return {
      headline: `the Region's quota of ${only?.type ?? 'EBS'} ${resource}${size} is used up`,
      evidence: ['Every volume of that type in this account and Region counts, attached or not.'],
      facts: { volumeType: only?.type, quotaCode: only?.code, quota: limit },
      fixes: [
        {
          summary: 'List the unattached volumes, and delete those that nobody needs. That also lowers the bill.',
          actions: [
            aws('ec2 describe-volumes', {
              filters: ['Name=status,Values=available', ...(only ? [`Name=volume-type,Values=${only.type}`] : [])],
              query: 'Volumes[].[VolumeId,Size,CreateTime]',
              output: 'table',
            }),
          ],
        },
        ...(raise.length > 0 ? raise : [raiseSome]),
      ],
    };
  },
} satisfies Cause;
