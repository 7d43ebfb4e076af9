import { aws } from '../../model/action.js';
import type { Change } from '../../model/change.js';
import { imageIdOf, type Source } from '../../model/launch.js';
import { imageOf, isLaunchKnown } from '../../model/launch-facts.js';
import type { Snapshot } from '../../model/snapshot.js';
import { capitalised, listed } from '../../text/words.js';
import type { Cause, Finding, Said } from '../cause.js';
import { goBackFix, hasLaunched } from '../shared/last-good.js';
import { EBS_SNAPSHOT } from '../shared/patterns.js';
import { affectsOnlySomeSources, readSources, sourceLabel } from '../shared/sources.js';
import { LAUNCH_FAULT } from '../traits.js';
import { bareDevice } from './volumes.js';

interface SmallVolume {
  source: Source;
  device: string;
  size: number;
  needed: number;
  snapshotId?: string;
}

function smallerThanImage(snapshot: Snapshot, said: Said | undefined): SmallVolume[] {
  return readSources(snapshot).flatMap(({ source, settings }) => {
    // An image can ask for more room than its snapshot takes. A launch that worked shows that this one does.
    if (!said && hasLaunched(snapshot, source)) return [];
    return settings.volumes.flatMap(({ device, size, snapshotId: own }) => {
      const { size: needed, snapshotId } =
        imageOf(snapshot, source)?.volumes.find((volume) => bareDevice(volume.device) === bareDevice(device)) ?? {};
      const fromImage = snapshotId !== undefined && (own === undefined || own === snapshotId);
      return fromImage && size && needed && size < needed ? [{ source, device, size, needed, snapshotId }] : [];
    });
  });
}

function tooSmall(snapshot: Snapshot, small: [SmallVolume, ...SmallVolume[]], evidence: string[]): Finding {
  const [{ device, size, needed, snapshotId }] = small;
  const sources = [...new Set(small.map(({ source }) => source))];
  const changes = small.map(
    (one): Change => ({
      setting: 'volumeSize',
      of: one.source.key,
      device: one.device,
      from: one.size,
      to: one.needed,
    }),
  );
  const sizes = listed([...new Set(small.map((one) => `${one.device} to ${one.needed} GiB`))]);
  return {
    headline: `volume ${device} is ${size} GiB, but its snapshot needs ${needed} GiB`,
    evidence: [
      ...small.map((one) => `${capitalised(sourceLabel(one.source))} sets ${one.device} to ${one.size} GiB.`),
      ...evidence,
    ],
    facts: { device, size, neededSize: needed, snapshotId },
    fixes: [{ summary: `Set ${sizes}. You pay for the extra storage.`, changes }, ...goBackFix(snapshot, sources)],
    partial: affectsOnlySomeSources(snapshot, sources),
  };
}

export const volumeSmallerThanSnapshot = {
  id: 'volume-smaller-than-snapshot',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['device', 'size', 'neededSize'],
  doc: {
    meaning:
      'A block device mapping asks for a volume that is smaller than the snapshot it is made from. It usually follows a new, larger image.',
    confirm: "Each volume's size is compared with that of the image's volume on the same device.",
    fix: "Raise the volume's size to the snapshot's, or leave the size out so that it follows the image.",
  },
  sentences: [
    /volume of size \S{1,6} ?Gi?B is smaller/i,
    /(?:Mapping\W{1,3}|launch template\. )volume of size\b/i,
    /\bis smaller than (?:the )?snapshot\W{1,3}(?:snap-|size|expect)/i,
    /\bexpect size ?>= ?\d/i,
    /volume size[^.]{0,30} (?:must be (?:at least|equal to or (?:larger|greater) than)|is (?:smaller|less) than) (?:the )?(?:size of the )?snapshot/i,
  ],
  values: [/volume of size (?<size>\d{1,6}) ?G/i, /expect size ?>= ?(?<neededSize>\d{1,6}) ?G/i, EBS_SNAPSHOT],

  inspect(snapshot, _now, said) {
    const [first, ...rest] = smallerThanImage(snapshot, said);
    if (!first) return undefined;
    const image = `Image ${imageIdOf(first.source)} creates ${first.device} from a snapshot of ${first.needed} GiB.`;
    return tooSmall(snapshot, [first, ...rest], [image]);
  },

  explain({ values }, snapshot) {
    const [size, needed] = [values.size, values.neededSize].map((text) => (text ? Number(text) : undefined));
    const suspects = readSources(snapshot).flatMap(({ source, settings }) =>
      settings.volumes
        .filter((volume) => volume.size !== undefined && (size === undefined || volume.size === size))
        // A volume that takes the image's snapshot has been compared with it, if the image was read.
        .filter((volume) => volume.snapshotId !== undefined || !imageOf(snapshot, source)?.volumes.length)
        .map(({ device }) => ({ source, device })),
    );
    if (suspects.length === 0 && isLaunchKnown(snapshot)) return undefined;
    const rule = 'A volume cannot be smaller than its snapshot. A new image may have a larger one.';
    const [only, other] = suspects;
    if (only && !other && size && needed) {
      return tooSmall(snapshot, [{ ...only, size, needed, snapshotId: values.snapshotId }], [rule]);
    }
    const volume = size ? `the ${size} GiB volume` : 'the volume';
    const lookUp = aws('ec2 describe-snapshots', {
      'snapshot-ids': values.snapshotId ?? 'SNAPSHOT_ID',
      query: 'Snapshots[].VolumeSize',
    });
    return {
      headline: `${volume} is smaller than its snapshot${needed ? `, which needs ${needed} GiB` : ''}`,
      evidence: [rule],
      facts: { size, neededSize: needed },
      fixes: [
        needed
          ? { advises: 'volumeSize', summary: `Set ${volume} to ${needed} GiB or more. It is usually the root volume.` }
          : {
              advises: 'volumeSize',
              summary: `Set ${volume} to the snapshot's size or more. This shows that size.`,
              actions: [lookUp],
            },
        {
          advises: 'volumeSize',
          summary: 'Leave the size out of the mapping. The volume then takes the size of the snapshot.',
        },
      ],
    };
  },
} satisfies Cause;
