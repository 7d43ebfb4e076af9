import { type Fact, factOf, ifKnown } from '../../model/fact.js';
import type { Source } from '../../model/launch.js';
import { imageOf, isLaunchKnown } from '../../model/launch-facts.js';
import { distinctBy } from '../../model/lists.js';
import type { KmsKey } from '../../model/resources.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { matchesWildcard } from '../../model/wildcard.js';
import { type ReadSource, readSources } from '../shared/sources.js';
import { bareDevice } from './volumes.js';

/** A key that a launch needs, and what brings it in. */
export interface KeyUse {
  /** As it is written: an id, an alias or an ARN. */
  id: string;
  fact: Fact<KmsKey>;
  via: 'volume' | 'default' | 'image';
  /** The mappings that name it. */
  volumes: { source: Source; device: string }[];
}

/** The default key encrypts each volume that names no key and whose snapshot has none. */
function takesDefaultKey(snapshot: Snapshot, { source, settings }: ReadSource): boolean {
  const image = imageOf(snapshot, source);
  if (!image?.volumes.length) return true;
  const all = [...settings.volumes, ...image.volumes].filter(({ virtualName }) => virtualName === undefined);
  const keyed = [...all.filter(({ kmsKey }) => kmsKey), ...image.volumes.filter(({ encrypted }) => encrypted)];
  return all.some(({ device }) => !keyed.some((other) => bareDevice(other.device) === bareDevice(device)));
}

export function keyUses(snapshot: Snapshot): KeyUse[] {
  const sources = readSources(snapshot);
  const named = sources.flatMap(({ source, settings }) =>
    settings.volumes.flatMap(({ device, kmsKey }) => (kmsKey ? [{ source, device, kmsKey }] : [])),
  );
  const use = (id: string, via: KeyUse['via']): KeyUse => ({
    id,
    via,
    fact: factOf(snapshot.kmsKeys, id),
    volumes: named.filter(({ kmsKey }) => kmsKey === id),
  });
  const byDefault = ifKnown(snapshot.defaultEbsKey);
  const defaultApplies = sources.length === 0 || sources.some((source) => takesDefaultKey(snapshot, source));
  const encryptedImage = sources.some(({ source }) => imageOf(snapshot, source)?.volumes.some((one) => one.encrypted));
  return distinctBy(
    [
      ...named.map(({ kmsKey }) => use(kmsKey, 'volume')),
      ...(byDefault && defaultApplies ? [use(byDefault, 'default')] : []),
      // The snapshots of an encrypted image are the only other reason that a key is read.
      ...(encryptedImage ? Object.keys(snapshot.kmsKeys).map((id) => use(id, 'image')) : []),
    ],
    ({ id }) => id,
  );
}

/** Whether it is known that no volume takes a key that a customer manages. */
export function usesNoOwnKey(snapshot: Snapshot): boolean {
  const plainImages = snapshot.launch.sources.every((source) =>
    imageOf(snapshot, source)?.volumes.every(({ encrypted }) => !encrypted),
  );
  const keysKnown = isLaunchKnown(snapshot) && plainImages && snapshot.defaultEbsKey.state !== 'unreadable';
  return keysKnown && keyUses(snapshot).every(({ fact }) => ifKnown(fact)?.awsManaged);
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

/** The calls without which no volume can be made and attached. */
const ESSENTIAL = ['kms:CreateGrant', 'kms:Decrypt', 'kms:GenerateDataKeyWithoutPlaintext'];

/**
 * The essential actions that neither the policy nor a grant gives the role. Undefined when the policy is unread.
 * A statement for the account's root does not count: it defers to IAM, and this role's IAM policy cannot be edited.
 */
export function deniedActions({ allows, grantees }: KmsKey, role: string): string[] | undefined {
  if (grantees?.includes(role)) return [];
  if (!allows) return undefined;
  const given = allows
    .filter(({ principals }) => principals.includes('*') || principals.includes(role))
    .flatMap(({ actions }) => actions);
  return ESSENTIAL.filter((action) => !given.some((one) => matchesWildcard(one.toLowerCase(), action.toLowerCase())));
}
