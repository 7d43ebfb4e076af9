import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, failing, pasted } from '../capacity/fixtures.js';

const refusal = (action, reason) =>
  `You are not authorized to perform this operation. User: arn:aws:iam::444455556666:user/ci is not authorized to perform: ${action} on resource: arn:aws:iam::444455556666:role/web ${reason}`;
const BLOB = 'Zm9yIHRoZSB0ZXN0cyBvbmx5LCBub3QgcmVhbA';

causeSuite('not-authorized', {
  finds: {
    'only the end of a message about credentials': {
      message: 'in the request is invalid. Validating load balancer configuration failed.',
      note: { headline: 'AWS refused the credentials of the call' },
    },
    "EKS's wording": {
      message: 'You are not authorized to launch instances with this launch template. Encoded authorization',
      check: (note) => expect(advice(note)).toContain('iam:PassRole'),
    },
    'the statement that is missing': {
      message: refusal('iam:PassRole', 'because no identity-based policy allows the iam:PassRole action.'),
      check: (note) =>
        expect(JSON.parse(note.fixes[0].snippet)).toEqual({
          Effect: 'Allow',
          Action: 'iam:PassRole',
          Resource: 'arn:aws:iam::444455556666:role/web',
        }),
    },
    'an organization policy, which no Allow overrides': {
      message: refusal('ec2:RunInstances', 'with an explicit deny in a service control policy.'),
      note: { headline: 'a service control policy denies ec2:RunInstances' },
      check: (note) => expect(advice(note)).not.toContain('"Allow"'),
    },
    'an encoded message, which is not passed on': {
      account: failing(
        closed(`You are not authorized to perform this operation. Encoded authorization failure message: ${BLOB}.`),
      ),
      check: (note) => {
        expect(advice(note)).toContain('sts decode-authorization-message');
        expect(JSON.stringify(note)).not.toContain(BLOB);
      },
    },
    'bad credentials': {
      message: closed('AWS was not able to validate the provided access credentials.'),
      note: { outlook: 'unknown' },
    },
    ...pasted(
      'AccessDenied: You are not authorized to use launch template: lt-0123456789abcdef0',
      'User: arn:aws:iam::444455556666:user/ci is not authorized to perform: autoscaling:StartInstanceRefresh',
      'An error occurred (UnauthorizedOperation) when calling the RunInstances operation',
    ),
    'an image alias that the caller may not read': {
      message:
        'You must use a valid fully-formed launch template. User: arn:aws:iam::444455556666:user/ci is not authorized to perform: ssm:GetParameters',
      note: { facts: { action: 'ssm:GetParameters' } },
    },
  },
  silent: pasted(
    'Error: Error creating VPC: UnauthorizedOperation: You are not authorized to perform this operation.',
    'An error occurred (AccessDenied) when calling the PutObject operation: Access Denied',
    'User: arn:aws:iam::444455556666:user/ci is not authorized to perform: s3:GetObject with an explicit deny in a service control policy',
    'An error occurred (UnauthorizedOperation) when calling the DescribeVpcs operation: You are not authorized to perform this operation.',
    refusal('ec2:CreateVpc', ''),
    'An error occurred (ExpiredToken) when calling the GetObject operation: The security token included in the request is expired',
    'AuthFailure: Not authorized for images: [ami-0123abcd]',
  ),
});
