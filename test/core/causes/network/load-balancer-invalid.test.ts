import { expect } from 'vitest';
import { SERVICE_ROLE, TARGET_GROUP, VPC } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, failing, pasted } from '../capacity/fixtures.js';

const MESSAGE = 'One or more target groups not found. Validating load balancer configuration failed.';
const CLASSIC = 'Cannot find Load Balancer front. Validating load balancer configuration failed.';
const attached = (target) => ({
  fields: { TargetGroupARNs: [TARGET_GROUP] },
  TargetGroups: target
    ? [{ TargetGroupArn: TARGET_GROUP, TargetGroupName: 'shop', VpcId: VPC, TargetType: 'instance', ...target }]
    : [],
});

causeSuite('load-balancer-invalid', {
  finds: {
    'a deleted target group': {
      account: failing(MESSAGE, attached()),
      note: { basis: 'confirmed', headline: 'target group "shop" does not exist' },
      check: (note) => expect(edits(note)).toEqual([['targetGroups', []]]),
    },
    'IP targets': {
      account: failing(undefined, attached({ TargetType: 'ip' })),
      note: { headline: expect.stringContaining('target type ip') },
    },
    'another VPC': {
      account: failing(undefined, attached({ VpcId: 'vpc-0e15e0e15e0e15e01' })),
      check: (note) => expect(note.evidence).toContain(`The group's subnets are in ${VPC}.`),
    },
    'a target group that cannot be read': {
      account: failing(MESSAGE, { ...attached(), TargetGroups: undefined }),
      note: { basis: 'message-only' },
    },
    'a deleted Classic Load Balancer': {
      account: failing(CLASSIC, { fields: { LoadBalancerNames: ['front', 'back'] } }),
      check: (note) => expect(edits(note)).toEqual([['loadBalancers', ['back']]]),
    },
    ...pasted(
      'Provided Target Groups may not be valid. Please ensure they exist and try again.',
      'EC2 instance i-0123abcd is not in VPC. Updating load balancer configuration failed.',
    ),
  },
  silent: {
    'a sound target group': { account: failing(MESSAGE, attached({})) },
    'a load balancer that was detached since': { account: failing(CLASSIC) },
    'an unread target group and no message': {
      account: failing(undefined, { ...attached(), TargetGroups: undefined }),
    },
    ...pasted(
      `Access denied when attempting to assume role ${SERVICE_ROLE}. Validating load balancer configuration failed.`,
      'An error occurred (TargetGroupNotFound) when calling the DescribeTargetGroups operation: One or more target groups not found',
    ),
  },
});
