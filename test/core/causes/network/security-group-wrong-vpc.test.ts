import { expect } from 'vitest';
import { failed, instances, launched, SECURITY_GROUP, SUBNET_A, VPC } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, failing, pasted } from '../capacity/fixtures.js';

const HOME = 'vpc-0e15e0e15e0e15e01';
const SecurityGroups = [{ GroupId: SECURITY_GROUP, VpcId: HOME }];
const MESSAGE = closed(`Security group ${SECURITY_GROUP} and subnet ${SUBNET_A} belong to different networks.`);
const NOT_FOUND = closed(`The security group '${SECURITY_GROUP}' does not exist in VPC '${VPC}'.`);
const serving = { fields: { Instances: instances(2) }, SecurityGroups };

causeSuite('security-group-wrong-vpc', {
  finds: {
    'the real VPC behind "does not exist"': {
      account: failing(NOT_FOUND, { SecurityGroups }),
      note: { basis: 'confirmed', severity: 'error', facts: { securityGroupVpc: HOME, vpc: VPC } },
      mail: 'at-once',
      check: (note) =>
        expect(advice(note)).toContain(`associate-security-group-vpc --group-id ${SECURITY_GROUP} --vpc-id ${VPC}`),
    },
    'the real VPC when the subnets cannot be read': {
      account: failing(NOT_FOUND, { SecurityGroups, Subnets: undefined }),
      note: { facts: { securityGroupVpc: HOME } },
    },
    'only a suspicion until a launch fails': {
      account: failing(undefined, { SecurityGroups }),
      note: { basis: 'suspected', severity: 'warning' },
      mail: 'advice',
    },
    'a pasted message': { message: MESSAGE, note: { facts: { securityGroup: SECURITY_GROUP, subnet: SUBNET_A } } },
    ...pasted(
      'One or more security groups in the launch template are not linked to the VPCs configured in the Auto Scaling group',
    ),
  },
  silent: {
    'a group that instances already use, so it is associated': { account: failing(undefined, serving) },
    'a group that was associated after the failure': {
      account: failing(undefined, { ...serving, Activities: [launched(-100), failed(MESSAGE, -600)] }),
    },
    "a group in the subnets' VPC": { account: failing(MESSAGE) },
    'a name, which several VPCs can have': {
      account: failing(undefined, {
        data: { SecurityGroupIds: [], SecurityGroups: ['web'] },
        SecurityGroups: [{ GroupId: SECURITY_GROUP, GroupName: 'web', VpcId: HOME }],
      }),
    },
  },
});
