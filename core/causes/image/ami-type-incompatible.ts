import { aws } from '../../model/action.js';
import { imageIdOf } from '../../model/launch.js';
import { noLongerUses } from '../../model/launch-facts.js';
import { distinct } from '../../model/lists.js';
import type { Image } from '../../model/resources.js';
import type { Snapshot } from '../../model/snapshot.js';
import { capitalised, listed } from '../../text/words.js';
import type { Cause, Finding, FixDraft } from '../cause.js';
import { goBackFix } from '../shared/last-good.js';
import { IMAGE, TYPE } from '../shared/patterns.js';
import { sourceLabel } from '../shared/sources.js';
import type { Misfit } from '../shared/type-fit.js';
import { affectsOnlySomeTypes, dropTypesFix, replaceTypesFix, usesOf } from '../shared/type-fixes.js';
import { LAUNCH_FAULT } from '../traits.js';
import { type MisfitUse, misfitsOf, wasCompared } from './misfits.js';

type Reason = Exclude<Misfit, 'architecture'>;

const TRAITS: Record<Reason, keyof Image> = { ENA: 'ena', 'boot mode': 'bootMode', virtualization: 'virtualization' };

const BY_MARKETPLACE =
  /(?:instance (?:configuration|type)[^.]{0,30}(?:\.\w{1,20}\W{0,2})? (?:for|is not supported (?:by|for)) (?:this|the) (?:AWS )?Marketplace (?:product|AMI))/i;

const BY_OWNER = /AMI does not support the specified instance type|DescribeImages for InstanceTypeSpecification/i;
const BY_LICENCE = /SQL Server[\w ]{0,30} is not supported for the instance type/i;
const BY_ROOT_DEVICE = /instance.store root device (?:are|is) not supported/i;

/** What a message says is wrong, and what that tells of the image. */
function mismatchInMessage(message: string): { reason: Reason; image: Partial<Image> } | undefined {
  if (/\bENA\b|enhanced networking/i.test(message)) return { reason: 'ENA', image: { ena: false } };
  if (/boot mode|\bUEFI\b/i.test(message)) {
    const bios = /boot mode of \W?legacy/i.test(message);
    return { reason: 'boot mode', image: { bootMode: bios ? 'legacy-bios' : 'uefi' } };
  }
  if (!/virtualization|Cluster Compute/i.test(message)) return undefined;
  const isHvm = /\bhvm\b(?!\W? is required)|Cluster Compute/i.test(message);
  return { reason: 'virtualization', image: { virtualization: isHvm ? 'hvm' : 'paravirtual' } };
}

function headlineOf(types: string, reason: Reason, image: Partial<Image>): string {
  if (reason === 'ENA') return `${types} cannot run an image without ENA networking`;
  if (reason === 'boot mode') return `${types} cannot start an image whose boot mode is ${image.bootMode}`;
  return `${types} cannot run an image whose virtualization is ${image.virtualization}`;
}

function evidenceOf({ type, source, reason, image, capabilities }: MisfitUse): string[] {
  const names = `${capitalised(sourceLabel(source))} names ${imageIdOf(source)}`;
  if (reason === 'ENA') return [`${names}, which does not have ENA support enabled.`, `${type} requires ENA.`];
  const [has, supported] =
    reason === 'boot mode'
      ? [image.bootMode, capabilities.bootModes]
      : [image.virtualization, capabilities.virtualization];
  return [`${names}, whose ${reason} is ${has}.`, `${type} supports only ${listed(supported)}.`];
}

function imageFix(reason: Reason, image: Partial<Image>): FixDraft {
  if (reason === 'ENA') {
    return {
      summary:
        'Keep the type, and rebuild the image. Install the ENA driver on an instance and stop it. Enable ENA with this command, then create the image from that instance.',
      actions: [
        aws('ec2 modify-instance-attribute', {
          'instance-id': 'INSTANCE_ID',
          'ena-support': true,
        }),
      ],
    };
  }
  if (reason === 'boot mode')
    return { advises: 'imageId', summary: 'Keep the type, and use an image whose boot mode is uefi-preferred.' };
  return image.virtualization === 'hvm'
    ? { advises: 'instanceTypes', summary: 'Use a type of a current generation. All of them run hvm images.' }
    : { advises: 'imageId', summary: 'Use the hvm release of the image. No current type runs a paravirtual one.' };
}

/** The limits that only a message shows. */
function refusedByImage(snapshot: Snapshot, message: string, type = 'this instance type'): Finding {
  const finding = (headline: string, evidence: string, summary: string): Finding => ({
    headline,
    evidence: [evidence],
    fixes: [...goBackFix(snapshot, snapshot.launch.sources), { summary, advises: 'template' }],
  });
  if (BY_OWNER.test(message)) {
    return finding(
      `the image does not allow ${type}`,
      "The image's owner has listed the types that it does and does not support.",
      "Use a type that the image's InstanceTypeSpecification allows. describe-images shows it.",
    );
  }
  if (BY_LICENCE.test(message)) {
    return finding(
      `the image's SQL Server license does not allow ${type}`,
      'Each edition of SQL Server is sold only on some instance types.',
      'Use a larger type that the edition allows. If you do not need SQL Server, use an image without it.',
    );
  }
  if (BY_ROOT_DEVICE.test(message)) {
    return finding(
      `${type} cannot start from an instance store`,
      'Only some old types can have an instance store as their root device.',
      'Use the EBS-backed release of the image.',
    );
  }
  return finding(
    `the image's Marketplace product does not allow ${type}`,
    'The seller chooses the types and Regions that a product runs on. New types are often missing.',
    "Use a type from the price list on the product's Marketplace page, or ask the seller to add yours.",
  );
}

export const amiTypeIncompatible = {
  id: 'ami-type-incompatible',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['instanceType', 'reason'],
  doc: {
    meaning:
      "The image and the instance type do not match in ENA networking, boot mode or virtualization type. Or the image's owner or Marketplace seller does not allow the type.",
    confirm:
      "Each image's ENA flag, boot mode and virtualization are compared with its types. A UEFI error that comes from an arm64 image on an x86_64 type is reported as architecture-mismatch.",
    fix: 'Use a type that supports the image, or rebuild the image for the type.',
  },
  sentences: [
    /enhanced networking with the Elastic Network/i,
    /\bENA\)? (?:support )?is required for (?:the|this|instance)/i,
    /AMI (?:that )?is (?:not )?enabled for ENA/i,
    /(?:not|n't) support (?:an |the )?AMIs? with (?:a|the) boot/i,
    /instance types? (?:built on the Nitro System|that) supports? UEFI/i,
    /instance type[^.]{0,30}(?:\.\w{1,20}\W{0,2})? (?:does not|doesn't) support (?:the )?\W?(?:UEFI|legacy.bios)/i,
    /virtualization type \W?(?:hvm|paravirtual)\W? is (?:required|not supported)/i,
    /(?:AMIs?|instances) with (?:a|an instance-store root device and a) virtualization type of/i,
    /may only be used with Cluster Compute instance types/i,
    /AMI with a boot mode of \W?(?:UEFI|legacy)/i,
    BY_OWNER,
    BY_ROOT_DEVICE,
    BY_MARKETPLACE,
    BY_LICENCE,
  ],
  values: [TYPE, IMAGE],
  disguises: ['unsupported-configuration'],
  needs: () => ['offerings'],

  inspect(snapshot) {
    const faulty = misfitsOf(snapshot).filter((use) => use.reason !== 'architecture');
    const [first] = faulty;
    if (!first || first.reason === 'architecture') return undefined;
    const { reason, image, source } = first;
    const alike = faulty.filter((use) => use.reason === reason && use.source === source);
    const types = distinct(faulty.map(({ type }) => type));
    const named = listed(
      alike.map(({ type }) => type),
      3,
    );
    return {
      headline: headlineOf(named, reason, image),
      evidence: distinct(faulty.slice(0, 3).flatMap(evidenceOf)),
      facts: { instanceType: first.type, instanceTypes: types, imageId: imageIdOf(source), reason },
      fixes: [
        ...goBackFix(snapshot, source.overrideTypes ? [] : distinct(faulty.map((use) => use.source))),
        ...dropTypesFix(faulty),
        ...replaceTypesFix(snapshot, faulty),
        imageFix(reason, image),
      ],
      partial: affectsOnlySomeTypes(snapshot, faulty),
    };
  },

  explain({ message, values: { instanceType } }, snapshot) {
    if (noLongerUses(snapshot, instanceType)) return undefined;
    const mismatch = mismatchInMessage(message);
    if (!mismatch) return refusedByImage(snapshot, message, instanceType);
    const { reason, image } = mismatch;
    if (wasCompared(snapshot, TRAITS[reason])) return undefined;
    const faulty = usesOf(snapshot, instanceType);
    const mayBeArm = image.bootMode === 'uefi' && !wasCompared(snapshot, 'architecture');
    const armFix: FixDraft = {
      advises: 'imageId',
      summary: 'If the image is arm64, use its x86_64 release, or a Graviton type.',
    };
    return {
      headline: headlineOf(instanceType ?? 'the instance type', reason, image),
      evidence: mayBeArm
        ? ['Every arm64 image uses UEFI, so AWS also gives this message for an arm64 image on an x86_64 type.']
        : [],
      facts: { reason },
      fixes: [
        ...(mayBeArm ? [armFix] : []),
        ...dropTypesFix(faulty),
        ...replaceTypesFix(snapshot, faulty, { image }),
        imageFix(reason, image),
      ],
      partial: affectsOnlySomeTypes(snapshot, faulty),
    };
  },
} satisfies Cause;
