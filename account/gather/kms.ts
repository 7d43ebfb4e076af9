import { keyUses, serviceRoleOf, snapshotsToRead } from '../../core/causes/storage/volume-keys.js';
import { type Fact, ifKnown, known, mapFact } from '../../core/model/fact.js';
import { distinct } from '../../core/model/lists.js';
import type { KeyStatement, KmsKey } from '../../core/model/resources.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { type Reader, readEach, readTogether } from './reader.js';

type OneOrMany<T> = T | T[];

interface Statement {
  Effect?: string;
  Principal?: string | { AWS?: OneOrMany<string> };
  NotPrincipal?: unknown;
  Action?: OneOrMany<string>;
  NotAction?: OneOrMany<string>;
  Resource?: OneOrMany<string>;
  Condition?: unknown;
}

function many<T>(value: OneOrMany<T> | undefined): T[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

/** The condition that AWS's guide puts on kms:CreateGrant. Every launch meets it. */
const FOR_AWS_RESOURCE = /^\{"Bool":\{"kms:GrantIsForAWSResource":\[?"?true"?\]?\}\}$/i;

function toStatement(statement: Statement): KeyStatement {
  const { Effect, Principal, NotPrincipal, Action, NotAction, Resource, Condition } = statement;
  const effect = Effect === 'Allow' ? 'Allow' : 'Deny';
  const hasCondition = Condition !== undefined && !FOR_AWS_RESOURCE.test(JSON.stringify(Condition));
  // A saved policy can lack both its resources and its conditions.
  const mayBeNarrower = effect === 'Deny' && !many(Resource).includes('*');
  return {
    effect,
    principals: NotPrincipal ? ['*'] : many(typeof Principal === 'string' ? Principal : Principal?.AWS),
    actions: many(Action),
    exceptActions: NotAction === undefined ? undefined : many(NotAction),
    conditional: hasCondition || mayBeNarrower || NotPrincipal !== undefined,
  };
}

function statementsOf(policy: string): KeyStatement[] | undefined {
  try {
    return many((JSON.parse(policy) as { Statement?: OneOrMany<Statement> }).Statement).map(toStatement);
  } catch {
    // A policy that does not parse counts as unread.
    return undefined;
  }
}

async function readKey(reader: Reader, id: string, grantee: string): Promise<Fact<KmsKey>> {
  if (/(^|:)alias\/aws\//.test(id)) return known({ awsManaged: true });
  const metadata = await reader.one('KeyMetadata', { id });
  if (metadata.state !== 'known') return metadata;
  const { Arn: arn = id, KeyState: state, KeyManager } = metadata.value;
  if (KeyManager === 'AWS') return known({ arn, state, awsManaged: true });
  // These two take no alias.
  const [policy, grants] = await Promise.all([
    reader.one('Policy', { id: arn }),
    reader.list('Grants', { id: arn, grantee }),
  ]);
  return known({
    arn,
    state,
    awsManaged: false,
    statements: ifKnown(mapFact(policy, ({ Policy = '' }) => statementsOf(Policy))),
    grantees: ifKnown(mapFact(grants, (all) => distinct(all.map((grant) => grant.GranteePrincipal)))),
  });
}

/** The keys that a launch may use: the volumes' own, those of the image's snapshots, and the account's default. */
export async function readKmsKeys(
  reader: Reader,
  snapshot: Snapshot,
): Promise<Pick<Snapshot, 'kmsKeys' | 'defaultEbsKey' | 'encryptsByDefault' | 'ebsSnapshots'>> {
  const [encryptsByDefault, defaultEbsKey, ebsSnapshots] = await Promise.all([
    reader.one('EbsEncryptionByDefault', {}),
    reader.one('KmsKeyId', {}),
    readTogether(
      snapshotsToRead(snapshot),
      (ids) => reader.list('Snapshots', { ids }),
      (one) => [one.SnapshotId],
      (one) => ({ owner: one.OwnerId, kmsKey: one.KmsKeyId }),
    ),
  ]);
  const read = { encryptsByDefault, defaultEbsKey, ebsSnapshots };
  const ids = keyUses({ ...snapshot, ...read }).map(({ id }) => id);
  return { ...read, kmsKeys: await readEach(ids, (id) => readKey(reader, id, serviceRoleOf(snapshot))) };
}
