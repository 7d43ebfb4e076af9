import { type Fact, factOf, ifKnown, lookUp } from '../../model/fact.js';
import type { Source, Volume } from '../../model/launch.js';
import { imageOf, isLaunchKnown } from '../../model/launch-facts.js';
import { distinct, distinctBy, groupBy } from '../../model/lists.js';
import type { KmsKey } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { type ReadSource, readSources } from '../shared/sources.js';
import { bareDevice } from './volumes.js';

/** A key that a launch needs, and what brings it in. */
export interface KeyUse {
  /** As it is written: an id, an alias or an ARN. */
  id: string;
  fact: Fact<KmsKey>;
  /** `shared`: it is the default key, and encrypts the copy of another account's snapshot. */
  via: 'volume' | 'default' | 'shared' | 'snapshot';
  /** The mappings that name it. */
  volumes: { source: Source; device: string }[];
}

/** One volume of a new instance: the image's mapping, and the launch source's on top of it. */
interface Disk {
  written?: Volume;
  /** Set unless the launch source names a snapshot of its own for the device. */
  ofImage?: Volume;
  imageOwner?: string;
}

/** A key's id is unset when it could not be read. */
type NeededKey = { id: string | undefined; via: KeyUse['via'] };

function disksOf(snapshot: Snapshot, { source, settings }: ReadSource): Disk[] {
  const image = imageOf(snapshot, source);
  const own = groupBy(settings.volumes, ({ device }) => bareDevice(device));
  const inImage = groupBy(image?.volumes ?? [], ({ device }) => bareDevice(device));
  const disks = distinct([...own.keys(), ...inImage.keys()]).flatMap((device): Disk[] => {
    const written = own.get(device)?.[0];
    const ofImage = written?.snapshotId ? undefined : inImage.get(device)?.[0];
    if ((written ?? ofImage)?.virtualName !== undefined) return [];
    return [{ written, ofImage, imageOwner: ofImage && image?.owner }];
  });
  // An image that was not read still brings a root volume.
  return image?.volumes.length ? disks : [...disks, {}];
}

function allDisks(snapshot: Snapshot): Disk[] {
  const sources = readSources(snapshot);
  return sources.length > 0 ? sources.flatMap((source) => disksOf(snapshot, source)) : [{}];
}

/** Unset when the volume starts empty, or from a snapshot that its image shows to be plain. */
function snapshotIdOf({ written, ofImage }: Disk): string | undefined {
  return written?.snapshotId ?? (ofImage?.encrypted ? ofImage.snapshotId : undefined);
}

export function snapshotsToRead(snapshot: Snapshot): string[] {
  return distinct(allDisks(snapshot).map(snapshotIdOf)).filter((id) => id.startsWith('snap-'));
}

/**
 * A snapshot's key is needed to read it. The volume keeps that key unless it names another, or the
 * snapshot is another account's: then it takes the default key, even with default encryption off.
 */
function keysOf(snapshot: Snapshot, disk: Disk): NeededKey[] {
  const { written, ofImage, imageOwner } = disk;
  const stored = lookUp(snapshot.ebsSnapshots, snapshotIdOf(disk));
  const mayBeEncrypted = stored ? stored.kmsKey !== undefined : written?.snapshotId !== undefined;
  const toRead: NeededKey[] = mayBeEncrypted || ofImage?.encrypted ? [{ id: stored?.kmsKey, via: 'snapshot' }] : [];
  if (written?.kmsKey) return [{ id: written.kmsKey, via: 'volume' }, ...toRead];

  const defaultKey = ifKnown(snapshot.defaultEbsKey);
  if (toRead.length > 0) {
    const { account } = snapshot.subject;
    const isShared = account !== undefined && (stored?.owner ?? imageOwner ?? account) !== account;
    return isShared ? [{ id: defaultKey, via: 'shared' }, ...toRead] : toRead;
  }
  const encrypts = written?.encrypted || ifKnown(snapshot.encryptsByDefault);
  return encrypts === false ? [] : [{ id: encrypts ? defaultKey : undefined, via: 'default' }];
}

function neededKeys(snapshot: Snapshot): NeededKey[] {
  return allDisks(snapshot).flatMap((disk) => keysOf(snapshot, disk));
}

export function keyUses(snapshot: Snapshot): KeyUse[] {
  const named = readSources(snapshot).flatMap(({ source, settings }) =>
    settings.volumes.flatMap(({ device, kmsKey }) => (kmsKey ? [{ source, device, kmsKey }] : [])),
  );
  const uses = neededKeys(snapshot).flatMap(({ id, via }): KeyUse[] => {
    const volumes = named.filter(({ kmsKey }) => kmsKey === id);
    return id === undefined ? [] : [{ id, via, fact: factOf(snapshot.kmsKeys, id), volumes }];
  });
  return distinctBy([...uses.filter(({ via }) => via === 'volume'), ...uses], ({ id }) => id);
}

/** Whether every key that a launch needs has been named. */
export function areKeysKnown(snapshot: Snapshot): boolean {
  const imagesRead = snapshot.launch.sources.every((source) => imageOf(snapshot, source));
  return isLaunchKnown(snapshot) && imagesRead && neededKeys(snapshot).every(({ id }) => id !== undefined);
}

/** Whether it is known that no volume takes a key that a customer manages. */
export function usesNoOwnKey(snapshot: Snapshot): boolean {
  return areKeysKnown(snapshot) && keyUses(snapshot).every(({ fact }) => ifKnown(fact)?.awsManaged);
}

export function arnOf({ id, fact }: KeyUse): string {
  return ifKnown(fact)?.arn ?? id;
}

/** The account that owns the key, when that is known to be another. */
export function otherOwnerOf({ subject }: Snapshot, use: KeyUse): string | undefined {
  const owner = /^arn:[\w-]+:kms:[\w-]+:(\d{12}):/.exec(arnOf(use))?.[1];
  return subject.account !== undefined && owner !== subject.account ? owner : undefined;
}

/** The role that makes the group's launches. */
export function serviceRoleOf(snapshot: Snapshot): string {
  const { account = 'ACCOUNT_ID', region = '' } = snapshot.subject;
  const partition = region.startsWith('cn-') ? 'aws-cn' : region.startsWith('us-gov-') ? 'aws-us-gov' : 'aws';
  const usual = `arn:${partition}:iam::${account}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling`;
  return groupOf(snapshot)?.serviceRole ?? usual;
}
