import { expect } from 'vitest';
import { SECURITY_GROUP, VPC } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, edits, failing, pasted } from '../capacity/fixtures.js';

const OTHER = 'sg-0bad0bad0bad0bad0';
const missing = (id) => closed(`The security group '${id}' does not exist in VPC '${VPC}'.`);

causeSuite('security-group-not-found', {
  finds: {
    'one deleted group of two': {
      account: failing(missing(OTHER), { data: { SecurityGroupIds: [SECURITY_GROUP, OTHER] } }),
      note: { basis: 'confirmed', facts: { securityGroup: OTHER, vpc: VPC } },
      check: (note) => expect(edits(note)).toEqual([['securityGroups', [SECURITY_GROUP]]]),
    },
    'the only group, before any launch, and no edit that leaves none': {
      account: failing(undefined, { SecurityGroups: [] }),
      check: (note) => expect(edits(note)).toEqual([]),
    },
    'two ids joined by a comma': {
      account: failing(undefined, {
        data: { SecurityGroupIds: [`${SECURITY_GROUP},${OTHER}`] },
        SecurityGroups: undefined,
      }),
      check: (note) => expect(edits(note)).toEqual([['securityGroups', [SECURITY_GROUP, OTHER]]]),
    },
    'joined ids in a pasted message': {
      message: missing(`${SECURITY_GROUP}, ${OTHER}`),
      check: (note) => expect(edits(note)).toEqual([['securityGroups', [SECURITY_GROUP, OTHER]]]),
    },
    'groups that cannot be read': {
      account: failing(missing(SECURITY_GROUP), { SecurityGroups: undefined }),
      note: { basis: 'message-only' },
    },
    ...pasted("The security group 'web servers' does not exist in default VPC 'vpc-0123abcd'", 'InvalidGroup.NotFound'),
    'only the end of the message': {
      message: "'sg-05ec05ec05ec05ec1' does not exist in VPC 'vpc-0f00d0f00d0f00d01'.",
      note: { facts: { securityGroup: 'sg-05ec05ec05ec05ec1' } },
    },
  },
  silent: {
    'a group that exists in the VPC': { account: failing(missing(SECURITY_GROUP)) },
    'a group that the template no longer names': { account: failing(missing(OTHER)) },
    'a group in another VPC': {
      account: failing(missing(SECURITY_GROUP), {
        SecurityGroups: [{ GroupId: SECURITY_GROUP, VpcId: 'vpc-0e15e0e15e0e15e01' }],
      }),
    },
    'unread groups and no message': { account: failing(undefined, { SecurityGroups: undefined }) },
    ...pasted(
      `An error occurred (InvalidGroup.NotFound) when calling the DeleteSecurityGroup operation: The security group '${OTHER}' does not exist`,
    ),
  },
});
