import { expect } from 'vitest';
import { failed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, createdAt, failing, pasted } from '../capacity/fixtures.js';

const invalid = (value) =>
  closed(`Value (${value}) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name.`);
const MESSAGE = invalid('web');
const data = { IamInstanceProfile: { Name: 'web' } };
const made = (seconds, Roles = [{ RoleName: 'web' }]) => ({
  data,
  InstanceProfile: [{ InstanceProfileName: 'web', Roles, ...createdAt(seconds) }],
});
const role = (seconds) => ({ Role: [{ RoleName: 'AWSServiceRoleForAutoScaling', ...createdAt(seconds) }] });

causeSuite('instance-profile-invalid', {
  finds: {
    'a missing profile': {
      account: failing(MESSAGE, { data, InstanceProfile: [] }),
      note: { basis: 'confirmed', outlook: 'needs-change' },
      mail: 'at-once',
      check: (note) => expect(advice(note)).toContain('create-instance-profile --instance-profile-name web'),
    },
    'a new profile': {
      account: failing(MESSAGE, made(-40)),
      note: { basis: 'confirmed', outlook: 'may-clear' },
      mail: 'if-lasting',
    },
    'an empty profile': {
      account: failing(MESSAGE, made(-9000, [])),
      note: { headline: 'instance profile "web" has no role' },
    },
    'an old profile that is written wrongly': {
      account: failing(MESSAGE, made(-9000)),
      note: { outlook: 'needs-change' },
    },
    'a new profile behind "Authentication Failure"': {
      account: failing(closed('Authentication Failure.'), { ...made(-40), ...role(-9000) }),
      check: (_note, { notes }) => expect(notes).toHaveLength(1),
    },
    'both possibilities in a pasted message': {
      message: MESSAGE,
      note: { outlook: 'unknown', facts: { instanceProfile: 'web' } },
    },
    'an ARN given as a name': {
      message: invalid('arn:aws:iam::444455556666:instance-profile/web'),
      note: { outlook: 'needs-change' },
    },
    ...pasted('ValidationError: Invalid IamInstanceProfile: web'),
    'a pasted message about an empty profile': {
      message: 'IAM Instance Profile "shop" has no associated IAM Roles',
      note: { headline: 'instance profile "shop" has no role' },
    },
  },
  silent: {
    'a profile that was created after the failure': {
      account: failing(undefined, { ...made(-1000), Activities: [failed(MESSAGE, -1200)] }),
    },
    'a template that no longer names it': { account: failing(MESSAGE) },
    '"Authentication Failure" when the role is new too': {
      account: failing(closed('Authentication Failure.'), { ...made(-40), ...role(-40) }),
    },
  },
});
