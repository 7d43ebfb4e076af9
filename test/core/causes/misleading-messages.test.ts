import { describe, expect, it } from 'vitest';
import {
  ACCOUNT,
  answers,
  at,
  failed,
  group,
  image,
  instances,
  mixed,
  ONE_ZONE,
  REGION,
  SECURITY_GROUP,
  tags,
  template,
  ZONE_A,
} from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';

const UNSUPPORTED = 'The requested configuration is currently not supported.';
const KEY = `arn:aws:kms:${REGION}:${ACCOUNT}:key/5ec2e700-0000-4000-8000-000000000001`;
const OTHER_GROUP = 'sg-07e707e707e707e71';

const launching = (data) => ({ LaunchTemplateVersions: [template(data)] });
const arm = { Images: [image({ Architecture: 'arm64', BootMode: 'uefi' })] };
const lockedDefaultKey = {
  EbsEncryptionByDefault: [true],
  KmsKeyId: [KEY],
  KeyMetadata: [{ Arn: KEY, KeyState: 'Enabled', KeyManager: 'CUSTOMER' }],
  Policy: [
    {
      Policy: JSON.stringify({
        Statement: [{ Effect: 'Allow', Principal: { AWS: `arn:aws:iam::${ACCOUNT}:root` }, Action: 'kms:*' }],
      }),
    },
  ],
  Grants: [],
};
const fullSpread = {
  AutoScalingGroups: [
    group({
      ...ONE_ZONE,
      PlacementGroup: 'apart',
      DesiredCapacity: 8,
      Instances: instances(7, { AvailabilityZone: ZONE_A }),
    }),
  ],
  PlacementGroups: [{ GroupName: 'apart', Strategy: 'spread' }],
};
const newProfile = {
  ...launching({ IamInstanceProfile: { Name: 'shop' } }),
  InstanceProfile: [{ InstanceProfileName: 'shop', CreateDate: at(-40), Roles: [{}] }],
};

/** The message, an account that shows the real cause, that cause, and what a blind note must still suggest. */
const CASES = [
  [UNSUPPORTED, arm, 'architecture-mismatch', /architecture/],
  [UNSUPPORTED, launching({ InstanceType: 'm7a.large' }), 'unsupported-configuration', /Region/],
  [UNSUPPORTED, launching({ InstanceType: 't2.micro', EbsOptimized: true }), 'unsupported-configuration', /EBS/],
  ['Client.InternalError: Client error on launch', lockedDefaultKey, 'kms-key-inaccessible', /default EBS key/],
  ['The KMS key provided is in an incorrect state', lockedDefaultKey, 'kms-key-inaccessible', /service-linked role/],
  ['Insufficient capacity.', fullSpread, 'placement-group-spread-limit', /spread/],
  [
    'Unable to fulfill capacity due to your request configuration.',
    fullSpread,
    'placement-group-spread-limit',
    /spread/,
  ],
  [
    `The security group '${SECURITY_GROUP}' does not exist in VPC 'vpc-0f00d0f00d0f00d01'.`,
    { SecurityGroups: [{ GroupId: SECURITY_GROUP, VpcId: 'vpc-0e15e0e15e0e15e01' }] },
    'security-group-wrong-vpc',
    /another VPC/,
  ],
  [
    `The security group '${SECURITY_GROUP},${OTHER_GROUP}' does not exist in VPC 'vpc-0f00d0f00d0f00d01'.`,
    launching({ SecurityGroupIds: [`${SECURITY_GROUP},${OTHER_GROUP}`] }),
    'security-group-not-found',
    /joined/,
  ],
  [
    'The t2.micro instance type does not support an AMI with a boot mode of UEFI.',
    { ...arm, ...launching({ InstanceType: 't2.micro' }) },
    'architecture-mismatch',
    /arm64/,
  ],
  [
    "You've reached your quota for maximum Fleet Requests for this account.",
    { AutoScalingGroups: [group(mixed(['m5.large']))], Quota: [{ QuotaCode: 'L-1216C47A', Value: 0 }] },
    'on-demand-quota-exceeded',
    /vCPU quota/,
  ],
  ['Authentication Failure.', newProfile, 'instance-profile-invalid', /instance profile/],
  [
    'Value (shop) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name.',
    newProfile,
    'instance-profile-invalid',
    /seconds before/,
  ],
  [
    "'team/name' is not a valid tag key.",
    {
      AutoScalingGroups: [group({ Tags: tags({ 'team/name': 'shop' }) })],
      AccountLevel: [{ InstanceMetadataTags: 'enabled' }],
    },
    'tag-key-invalid-for-imds',
    /account's defaults/,
  ],
];

describe.each(CASES)('%s', (message, account, cause, likely) => {
  const Activities = [failed(`${message} Launching EC2 instance failed.`)];

  it(`is confirmed as ${cause} by the account`, async () => {
    const { diagnosis } = await lookAt({ ...account, Activities });
    expect(diagnosis.notes).toMatchObject([{ cause, basis: 'confirmed' }]);
  });

  it('names the likely cause when only the group can be read', async () => {
    const unreadable = Object.fromEntries(Object.keys(answers()).map((key) => [key, undefined]));
    const { AutoScalingGroups } = answers(account);
    const { diagnosis } = await lookAt({ ...unreadable, AutoScalingGroups, Activities });
    const [note] = diagnosis.notes;
    expect(note.basis).not.toBe('confirmed');
    expect(JSON.stringify([note.headline, note.evidence, note.fixes])).toMatch(likely);
  });
});
