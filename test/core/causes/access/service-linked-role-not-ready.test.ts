import { expect } from 'vitest';
import { failed, SERVICE_ROLE } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, createdAt, failing, pasted } from '../capacity/fixtures.js';

const denied = (arn) =>
  `Access denied when attempting to assume role ${arn}. Validating load balancer configuration failed.`;
const MESSAGE = denied(SERVICE_ROLE);
const role = (seconds) => ({ Role: [{ RoleName: 'AWSServiceRoleForAutoScaling', ...createdAt(seconds) }] });

causeSuite('service-linked-role-not-ready', {
  finds: {
    'a new role': {
      account: failing(MESSAGE, role(-40)),
      note: { basis: 'confirmed', outlook: 'may-clear' },
      mail: 'if-lasting',
    },
    'a missing role with a suffix': {
      account: failing(denied(`${SERVICE_ROLE}_shop`), {
        fields: { ServiceLinkedRoleARN: `${SERVICE_ROLE}_shop` },
        Role: [],
      }),
      note: { basis: 'confirmed', outlook: 'needs-change' },
      check: (note) =>
        expect(advice(note)).toContain('--aws-service-name autoscaling.amazonaws.com --custom-suffix shop'),
    },
    'an old role, with no promise that it clears': {
      account: failing(MESSAGE, role(-9000)),
      note: { outlook: 'unknown' },
    },
    "Spot's own role": {
      message:
        'The provided credentials do not have permission to create the service-linked role for EC2 Spot Instances.',
      note: { outlook: 'needs-change' },
      check: (note) => expect(advice(note)).toContain('spot.amazonaws.com'),
    },
    ...pasted(
      closed('Authentication Failure.'),
      'Authentication Failure.',
      'Access denied when attempting to assume role arn:aws:iam::4444',
    ),
    'a pasted message about a missing role': {
      message: 'ARN specified for Service-Linked Role does not exist.',
      note: { headline: 'the service-linked role AWSServiceRoleForAutoScaling does not exist' },
    },
  },
  silent: {
    'a role that has settled since': {
      account: failing(undefined, { ...role(-1210), Activities: [failed(MESSAGE, -1200)] }),
    },
    ...pasted(
      'su: Authentication failure',
      'pam_unix(sshd:auth): authentication failure; rhost=10.0.0.7',
      'Access denied when attempting to assume role arn:aws:iam::444455556666:role/deploy.',
    ),
  },
});
