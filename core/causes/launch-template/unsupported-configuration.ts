import { aws } from '../../model/action.js';
import type { Change } from '../../model/change.js';
import { ifKnown, lookUp } from '../../model/fact.js';
import type { Source } from '../../model/launch.js';
import { capabilitiesOf, isLaunchKnown, noLongerUses } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Snapshot } from '../../model/snapshot.js';
import { capitalised, listed } from '../../text/words.js';
import type { Cause, Finding, FixDraft, Said } from '../cause.js';
import { wasCompared } from '../image/misfits.js';
import { onlyInLaunch } from '../shared/call-context.js';
import { goBackFix } from '../shared/last-good.js';
import { TYPE } from '../shared/patterns.js';
import { readSources, sourceLabel } from '../shared/sources.js';
import {
  affectsOnlySomeTypes,
  dropTypesFix,
  replaceTypesFix,
  runsType,
  type TypeUse,
  typeUses,
} from '../shared/type-fixes.js';
import { LAUNCH_FAULT } from '../traits.js';

const EBS_OPTIMIZED = /EBS.optimi[sz](?:ed|ation)(?: instances)? (?:are|is) not supported/i;
const NOT_IN_REGION =
  /instance type \(?\S{1,40} is not (?:supported|available|offered) in (?:this|the|your)(?: requested)? region/i;

type Use = Required<TypeUse>;

/** The group's types that no zone of the Region offers. */
export function notInRegion(snapshot: Snapshot): Use[] {
  return typeUses(snapshot).filter(({ type }) => lookUp(snapshot.typeZones, type)?.length === 0);
}

function cannotOptimize(snapshot: Snapshot): Use[] {
  return typeUses(snapshot).filter(
    ({ type, source }) =>
      ifKnown(source.settings)?.ebsOptimized && capabilitiesOf(snapshot, type)?.ebsOptimized === 'unsupported',
  );
}

function optimizationOff(sources: readonly (Source | undefined)[]): Change[] {
  return [...new Set(sources)].map((source) => ({ setting: 'ebsOptimized', of: source?.key, from: true, to: false }));
}

const TURN_OFF = 'Turn EBS optimization off. Types that have it by default keep it.';
const namesOf = (uses: readonly Use[]): string => listed(distinct(uses.map(({ type }) => type)), 3);

function offeredFix(type: string | undefined, lead: string): FixDraft {
  const size = type?.match(/\.(nano|micro|small|medium|\d*x?large)$/)?.[1];
  return {
    advises: 'instanceTypes',
    summary: `${lead} a type that the Region offers. This lists them.`,
    actions: [
      aws('ec2 describe-instance-type-offerings', {
        filters: size ? `Name=instance-type,Values=*.${size}` : undefined,
        query: 'sort(InstanceTypeOfferings[].InstanceType)',
      }),
    ],
  };
}

function found(snapshot: Snapshot, absent: Use[], unoptimized: Use[]): Finding {
  const region = snapshot.subject.region ?? 'the Region';
  const faulty = [...absent, ...unoptimized];
  const unheardOf = absent.filter(({ type }) => !capabilitiesOf(snapshot, type));
  const replace = replaceTypesFix(snapshot, faulty);
  const turnOff = { summary: TURN_OFF, changes: optimizationOff(unoptimized.map(({ source }) => source)) };
  const sources = distinct(faulty.map(({ source }) => source));
  return {
    headline:
      absent.length > 0
        ? `${region} does not offer ${namesOf(absent)}`
        : `${namesOf(unoptimized)} cannot be EBS-optimized`,
    evidence: [
      ...(absent.length > 0 ? [`No zone of ${region} offers ${namesOf(absent)}.`] : []),
      ...(unheardOf.length > 0 ? [`${namesOf(unheardOf)} may be misspelled, or too new for this Region.`] : []),
      ...unoptimized
        .slice(0, 3)
        .map(
          ({ type, source }) =>
            `${capitalised(sourceLabel(source))} asks for EBS optimization, which ${type} does not support.`,
        ),
    ],
    facts: {
      instanceType: faulty[0]?.type,
      instanceTypes: distinct(faulty.map(({ type }) => type)),
      reason: absent.length > 0 ? 'type not in Region' : 'EBS optimization',
    },
    fixes: [
      ...(absent.length === 0 ? [turnOff] : []),
      ...dropTypesFix(faulty),
      ...replace,
      ...goBackFix(snapshot, sources.some((source) => source.overrideTypes) ? [] : sources),
      ...(absent.length > 0 && replace.every(({ remark }) => remark) ? [offeredFix(absent[0]?.type, 'Use')] : []),
    ],
    partial: affectsOnlySomeTypes(snapshot, faulty),
  };
}

/** What AWS's catch-all message is known to stand for, less what the facts rule out. Most common first. */
function suspects(snapshot: Snapshot, { values }: Said): { what: string; fix: FixDraft }[] {
  const known = isLaunchKnown(snapshot);
  const uses = typeUses(snapshot);
  const named = known && uses.length > 0;
  const optimized = readSources(snapshot).filter(({ settings }) => settings.ebsOptimized);
  const dedicated = readSources(snapshot).filter(({ settings }) => (settings.tenancy ?? 'default') !== 'default');
  const architecture = {
    what: 'The image is built for another CPU architecture than the type: arm64 against x86_64.',
    fix: {
      advises: 'imageId' as const,
      summary: "If the image's architecture is not the type's, change one of them. This shows the image's.",
      actions: [
        aws('ec2 describe-images', {
          'image-ids': readSources(snapshot)[0]?.settings.imageId?.match(/^ami-\w+$/)?.[0] ?? 'IMAGE_ID',
          query: 'Images[].Architecture',
        }),
      ],
    },
  };
  const region = {
    what: 'The Region does not offer the instance type.',
    fix: offeredFix(values.instanceType ?? uses[0]?.type, 'If the Region does not offer the type, use'),
  };
  const optimization = {
    what: 'EBS optimization is on for a type that does not support it, such as t2.',
    fix: {
      advises: 'ebsOptimized' as const,
      summary: 'If EBS optimization is on, turn it off. Types that have it by default keep it.',
    },
  };
  const tenancy = {
    what: `The type cannot run with dedicated or host tenancy, which ${dedicated[0] ? `${sourceLabel(dedicated[0].source)} sets` : 'a VPC can also require'}.`,
    fix: {
      advises: 'tenancy' as const,
      summary: 'If you do not need hardware of your own, use the default tenancy.',
      changes: dedicated.map(
        ({ source, settings }): Change => ({
          setting: 'tenancy',
          of: source.key,
          from: settings.tenancy ?? null,
          to: null,
        }),
      ),
    },
  };
  const typesKnown = named && uses.every(({ type }) => capabilitiesOf(snapshot, type));
  return [
    ...(wasCompared(snapshot, 'architecture') ? [] : [architecture]),
    ...(named && uses.every(({ type }) => lookUp(snapshot.typeZones, type)) ? [] : [region]),
    ...(typesKnown || (known && optimized.length === 0) ? [] : [optimization]),
    tenancy,
  ];
}

function optimizationFromMessage(snapshot: Snapshot, type = 'the instance type'): Finding | undefined {
  const sources = readSources(snapshot).flatMap(({ source, settings }) => (settings.ebsOptimized ? [source] : []));
  if (sources.length === 0 && isLaunchKnown(snapshot)) return undefined;
  return {
    headline: `${type} cannot be EBS-optimized`,
    evidence: ['The launch asks for EBS optimization. Older types, such as t2, do not support it.'],
    fixes: [{ summary: TURN_OFF, changes: optimizationOff(sources.length > 0 ? sources : [undefined]) }],
  };
}

export const unsupportedConfiguration = {
  id: 'unsupported-configuration',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['instanceType'],
  doc: {
    meaning:
      "AWS's general error for settings that do not work together. Usually the image has the wrong architecture, or the Region does not offer the type. The type may also not support EBS optimization or the tenancy.",
    confirm:
      "Architecture, boot mode, ENA and placement are tested, and reported under their own ids. The Region's types and EBS optimization are reported here. If none is at fault, the note lists what is left.",
    fix: 'Correct the setting that the note names: use a type that the Region offers, or turn EBS optimization off.',
  },
  sentences: [
    EBS_OPTIMIZED,
    NOT_IN_REGION,
    /requested configuration is (?:currently not|not currently|currently unsupported)/i,
    /retry your request in one of the following regions/i,
  ],
  wrappers: [
    onlyInLaunch(/(?:the )?requested configuration is not supported/),
    /check the documentation for supported configurations/i,
  ],
  values: [TYPE],
  disguises: ['type-not-in-az'],
  needs: () => ['offerings'],

  inspect(snapshot, _now, said) {
    const absent = notInRegion(snapshot).filter(({ type }) => said || !runsType(snapshot, type));
    const unoptimized = cannotOptimize(snapshot).filter((use) => !absent.some(({ type }) => type === use.type));
    return absent.length + unoptimized.length > 0 ? found(snapshot, absent, unoptimized) : undefined;
  },

  explain(said, snapshot) {
    const { instanceType } = said.values;
    if (noLongerUses(snapshot, instanceType)) return undefined;
    if (EBS_OPTIMIZED.test(said.message)) return optimizationFromMessage(snapshot, instanceType);
    const likely = suspects(snapshot, said);
    return {
      headline: `EC2 does not support ${instanceType ? `${instanceType} with these settings` : 'this combination of launch settings'}`,
      evidence: [
        `AWS does not say which setting it refuses. ${likely.length > 1 ? 'These are likely' : 'Only one common cause remains'}:`,
        ...likely.map(({ what }) => `- ${what}`),
      ],
      fixes: [...goBackFix(snapshot, snapshot.launch.sources), ...likely.map(({ fix }) => fix)],
    };
  },
} satisfies Cause;
