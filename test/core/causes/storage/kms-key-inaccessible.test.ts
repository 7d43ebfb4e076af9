import { expect } from 'vitest';
import { ACCOUNT, image, SERVICE_ROLE } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf } from '../launch-template/launch-cases.js';

const LOST = 'Instance became unhealthy while waiting for instance to be in InService state.';
const SAID = `${LOST} Termination Reason: Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state`;
const arn = (owner) => `arn:aws:kms:eu-west-1:${owner}:key/0badc0de-0000-4000-8000-000000000001`;
const KEY = arn(ACCOUNT);
const allow = (AWS, Action) => ({ Effect: 'Allow', Principal: { AWS }, Action });

const account = ({ key = KEY, named = true, state = 'Enabled', allows = [], message = SAID, ...keys } = {}) =>
  launching(
    { BlockDeviceMappings: named ? [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: true, KmsKeyId: key } }] : [] },
    message,
    {
      EbsEncryptionByDefault: [!named],
      KmsKeyId: [key],
      KeyMetadata: [{ Arn: key, KeyState: state, KeyManager: 'CUSTOMER' }],
      Policy: [{ Policy: JSON.stringify({ Statement: [allow(`arn:aws:iam::${ACCOUNT}:root`, 'kms:*'), ...allows] }) }],
      Grants: [],
      ...keys,
    },
  );

const OTHER = '777788889999';
const IMAGE_KEY = (owner) => arn(owner).replace(/1$/, '2');
const deny = (fields) => ({ Effect: 'Deny', Principal: '*', Action: 'kms:*', Resource: '*', ...fields });
const ONLY_IN_VPC = { Condition: { StringNotEquals: { 'aws:SourceVpc': 'vpc-1' } } };
const ADMITS = allow(SERVICE_ROLE, 'kms:*');

/** The image's own key works. The default key, KEY, shuts the role out. */
const encryptedImage = (OwnerId, byDefault, message = SAID) =>
  account({
    named: false,
    message,
    EbsEncryptionByDefault: [byDefault],
    Images: [
      image({
        OwnerId,
        BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { SnapshotId: 'snap-1', Encrypted: true } }],
      }),
    ],
    Snapshots: [{ SnapshotId: 'snap-1', OwnerId, KmsKeyId: IMAGE_KEY(OwnerId) }],
    KeyMetadata: [KEY, IMAGE_KEY(OwnerId)].map((Arn) => ({ Arn, KeyState: 'Enabled', KeyManager: 'CUSTOMER' })),
    Grants: [{ KeyId: IMAGE_KEY(OwnerId), GranteePrincipal: SERVICE_ROLE }],
  });

const unjudged = (part, ...allows) => ({
  account: account({ allows }),
  note: { basis: 'suspected' },
  check: (note) => {
    expect(textOf(note)).toContain(`the ${part} in the policy of ${KEY} were not checked`);
    expect(textOf(note)).not.toContain('allows the service-linked role');
  },
});

causeSuite('kms-key-inaccessible', {
  finds: {
    'a policy that names only the account, with the statements to add': {
      account: account(),
      note: { basis: 'confirmed', facts: { kmsKey: KEY } },
      mail: 'at-once',
      check: (note) => {
        const statements = JSON.parse(`[${note.fixes[0].snippet}]`);
        expect(statements.map(({ Principal }) => Principal.AWS)).toEqual([SERVICE_ROLE, SERVICE_ROLE]);
        expect(edits(note)).toEqual([['volumeKmsKey', 'alias/aws/ebs']]);
      },
    },
    'a policy that lacks only CreateGrant': {
      account: account({ allows: [allow(SERVICE_ROLE, ['kms:Decrypt', 'kms:GenerateDataKey*'])] }),
      check: (note) => expect(textOf(note)).toContain('does not allow kms:CreateGrant to'),
    },
    "the account's default key, behind a message with no reason": {
      account: account({ named: false, message: LOST }),
      check: (note, { notes }) => {
        expect(notes).toHaveLength(1);
        expect(note.evidence[0]).toContain('default EBS key');
      },
    },
    'a key that is waiting to be deleted': {
      account: account({ state: 'PendingDeletion' }),
      check: (note) => expect(note.fixes[0].snippet).toContain('cancel-key-deletion'),
    },
    "another account's key with no grant": {
      account: account({ key: arn('777788889999'), Policy: undefined }),
      note: { basis: 'confirmed' },
      check: (note) => expect(note.fixes[0].snippet).toContain(`--grantee-principal ${SERVICE_ROLE}`),
    },
    'a key that cannot be read': {
      account: account({ KeyMetadata: undefined }),
      note: { basis: 'message-only', facts: { kmsKey: KEY } },
    },
    'only a suspicion when the policy admits the role': {
      account: account({ allows: [allow('*', 'kms:*')] }),
      note: { basis: 'suspected' },
      mail: 'if-lasting',
    },
    "the default key for another account's image, with default encryption off": {
      account: encryptedImage(OTHER, false),
      note: { basis: 'confirmed', facts: { kmsKey: KEY } },
      check: (note) => expect(note.evidence[0]).toContain('encrypted again'),
    },
    "a Deny for the whole account, over the role's Allow and grant": {
      account: account({
        allows: [ADMITS, deny({ Principal: { AWS: ACCOUNT }, Action: undefined, NotAction: 'kms:*Data*' })],
        Grants: [{ GranteePrincipal: SERVICE_ROLE }],
      }),
      note: { basis: 'confirmed' },
      check: (note) => expect(textOf(note)).toContain('denies kms:CreateGrant and kms:Decrypt to'),
    },
    'a Deny with a condition, as not checked': unjudged('Deny statements', ADMITS, deny(ONLY_IN_VPC)),
    'a Deny that was saved without its condition': unjudged('Deny statements', ADMITS, deny({ Resource: undefined })),
    'a Deny of an action that only some launches make, as not checked': unjudged(
      'Deny statements',
      ADMITS,
      deny({ Action: 'kms:ReEncrypt*' }),
    ),
    'a policy that lacks actions which some launches need, with the statements to add': {
      account: account({ allows: [allow(SERVICE_ROLE, ['kms:CreateGrant', 'kms:Decrypt', 'kms:GenerateDataKey*'])] }),
      note: { basis: 'suspected' },
      check: (note) => {
        expect(textOf(note)).toContain('kms:ReEncryptFrom or kms:ReEncryptTo to the service-linked role');
        expect(textOf(note)).not.toContain('allows the service-linked role');
        expect(note.fixes[0].snippet).toContain('kms:ReEncrypt*');
      },
    },
    'an Allow with a condition, as not checked': unjudged('conditions', { ...ADMITS, ...ONLY_IN_VPC }),
    'a sound policy, beside a Deny that is about something else': {
      account: account({
        allows: [
          { ...ADMITS, Condition: { Bool: { 'kms:GrantIsForAWSResource': true } } },
          deny({ Action: 'kms:ScheduleKeyDeletion' }),
        ],
      }),
      check: (note) => expect(textOf(note)).toContain('allows the service-linked role'),
    },
    'the older message, pasted': {
      message: 'Client.InternalError: Client error on launch',
      check: (note) => expect(note.headline).toContain('probably'),
    },
    'a revoked key': { message: 'CustomerKeyHasBeenRevoked: The KMS key cannot be accessed.' },
  },
  silent: {
    "a default key that the account's own encrypted image does not take": {
      account: encryptedImage(ACCOUNT, true, LOST),
    },
    'a Deny with a condition, when nothing points to the key': {
      account: account({ message: LOST, allows: [ADMITS, deny(ONLY_IN_VPC)] }),
    },
    'a revoked key outside a launch': {
      message: 'An error occurred (CustomerKeyHasBeenRevoked) when calling the AttachVolume operation',
    },
    'a key that the role holds a grant on': {
      account: account({ message: LOST, Grants: [{ GranteePrincipal: SERVICE_ROLE }] }),
    },
    'an instance that shut itself down': {
      account: account({ message: `${LOST} Termination Reason: Client.InstanceInitiatedShutdown` }),
    },
    'a failure from before default encryption was turned off': {
      account: account({ named: false, EbsEncryptionByDefault: [false] }),
    },
    "S3's own KMS error": {
      message: 'KMS.DisabledException: the key is disabled when calling the PutObject operation',
    },
  },
});
