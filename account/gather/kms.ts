import { absent, type Fact, ifKnown, known, mapFact } from '../../core/model/fact.js';
import { imageOf } from '../../core/model/launch-facts.js';
import { distinct } from '../../core/model/lists.js';
import type { KmsKey } from '../../core/model/resources.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { type Reader, readEach } from './reader.js';

type OneOrMany<T> = T | T[];

interface Statement {
  Effect?: string;
  Principal?: string | { AWS?: OneOrMany<string> };
  Action?: OneOrMany<string>;
}

function many<T>(value: OneOrMany<T> | undefined): T[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

function allowsOf(policy: string): KmsKey['allows'] {
  try {
    return many((JSON.parse(policy) as { Statement?: OneOrMany<Statement> }).Statement)
      .filter(({ Effect }) => Effect === 'Allow')
      .map(({ Principal, Action }) => ({
        principals: many(typeof Principal === 'string' ? Principal : Principal?.AWS),
        actions: many(Action),
      }));
  } catch {
    // A policy that does not parse counts as unread.
    return undefined;
  }
}

async function readKey(reader: Reader, id: string): Promise<Fact<KmsKey>> {
  if (/(^|:)alias\/aws\//.test(id)) return known({ awsManaged: true });
  const metadata = await reader.one('KeyMetadata', { id });
  if (metadata.state !== 'known') return metadata;
  const { Arn: arn = id, KeyState: state, KeyManager } = metadata.value;
  if (KeyManager === 'AWS') return known({ arn, state, awsManaged: true });
  // These two take no alias.
  const [policy, grants] = await Promise.all([reader.one('Policy', { id: arn }), reader.list('Grants', { id: arn })]);
  return known({
    arn,
    state,
    awsManaged: false,
    allows: ifKnown(mapFact(policy, ({ Policy = '' }) => allowsOf(Policy))),
    grantees: ifKnown(mapFact(grants, (all) => distinct(all.map((grant) => grant.GranteePrincipal)))),
  });
}

/** The keys that a launch may use: the volumes' own, those of the image's snapshots, and the account's default. */
export async function readKmsKeys(
  reader: Reader,
  snapshot: Snapshot,
): Promise<Pick<Snapshot, 'kmsKeys' | 'defaultEbsKey'>> {
  const { sources } = snapshot.launch;
  const own = sources.flatMap((source) => ifKnown(source.settings)?.volumes ?? []);
  const ofImages = sources.flatMap((source) => imageOf(snapshot, source)?.volumes ?? []);
  const ids = distinct(ofImages.filter((volume) => volume.encrypted).map((volume) => volume.snapshotId));
  const [byDefault, defaultKey, snapshots] = await Promise.all([
    reader.one('EbsEncryptionByDefault', {}),
    reader.one('KmsKeyId', {}),
    ids.length > 0 ? reader.list('Snapshots', { ids }) : known([]),
  ]);
  const asksForDefault = own.some((volume) => volume.encrypted && !volume.kmsKey);
  const applies = asksForDefault ? known(true) : byDefault;
  const defaultEbsKey = applies.state !== 'known' ? applies : applies.value ? defaultKey : absent;
  const keys = [
    ...own.map((volume) => volume.kmsKey),
    ...(ifKnown(snapshots) ?? []).map((one) => one.KmsKeyId),
    ifKnown(defaultEbsKey),
  ];
  return { defaultEbsKey, kmsKeys: await readEach(keys, (id) => readKey(reader, id)) };
}
