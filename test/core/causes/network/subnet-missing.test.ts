import { expect } from 'vitest';
import { SUBNET_A, SUBNET_B, subnet, VPC, ZONE_B } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, edits, failing, pasted } from '../capacity/fixtures.js';

const MESSAGE = closed(`The subnet ID '${SUBNET_A}' does not exist.`);
const NO_VPC = closed('No default VPC for this user.');

causeSuite('subnet-missing', {
  finds: {
    'one deleted subnet': {
      account: failing(MESSAGE, { Subnets: [subnet(SUBNET_B, ZONE_B)] }),
      note: { basis: 'confirmed', facts: { subnet: SUBNET_A } },
      check: (note) => expect(edits(note)).toEqual([['subnets', [SUBNET_B]]]),
    },
    "every subnet gone, and the security group's VPC": {
      account: failing(undefined, { Subnets: [] }),
      note: { severity: 'error' },
      check: (note) => expect(advice(note)).toContain(`Name=vpc-id,Values=${VPC}`),
    },
    'a group with no subnet': {
      account: failing(NO_VPC, { fields: { VPCZoneIdentifier: '' } }),
      note: { basis: 'confirmed' },
    },
    'subnets that cannot be read': {
      account: failing(MESSAGE, { Subnets: undefined }),
      note: { basis: 'message-only' },
    },
    ...pasted(
      "No default subnet for availability zone: 'eu-west-1c'.",
      'VPC security groups may not be used for a non-VPC launch.',
      'InvalidSubnetID.NotFound',
      `The subnet ID '${SUBNET_A},${SUBNET_B}' does not exist`,
    ),
    'a group in EC2-Classic': {
      message:
        'Provided Auto Scaling group launches instances into EC2-Classic, which is not compatible with a mixed instances policy',
    },
    "EKS's code": { message: 'Ec2SubnetNotFound' },
    'a deleted default VPC': {
      message: 'DefaultVpcDoesNotExist: There is no default VPC in which to carry out the request.',
    },
  },
  silent: {
    'a default subnet that cannot be made': {
      message: 'An error occurred (DefaultVpcDoesNotExist) when calling the CreateDefaultSubnet operation',
    },
    'unread subnets and no message': { account: failing(undefined, { Subnets: undefined }) },
    'a subnet that exists': { account: failing(MESSAGE) },
    'a group that has subnets now': { account: failing(NO_VPC) },
    ...pasted(
      `An error occurred (InvalidSubnetID.NotFound) when calling the CreateNatGateway operation: The subnet ID '${SUBNET_A}' does not exist`,
    ),
  },
});
