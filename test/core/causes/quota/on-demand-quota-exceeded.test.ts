import { expect } from 'vitest';
import { failed, instances, REGION } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, failing, pasted, quota } from '../capacity/fixtures.js';

const limitOf = (vcpus) =>
  closed(
    `You have requested more vCPU capacity than your current vCPU limit of ${vcpus} allows for the instance bucket that the specified instance type belongs to.`,
  );
const FLEET = closed("You've reached your quota for maximum Fleet Requests for this account.");
const ofType = (InstanceType, code) => ({
  account: failing(limitOf(0), { data: { InstanceType } }),
  note: { facts: { quotaCode: code } },
});

causeSuite('on-demand-quota-exceeded', {
  finds: {
    'a full quota, and a value that fits the missing instances and a spare one': {
      account: failing(limitOf(32), {
        fields: { DesiredCapacity: 6, Instances: instances(2) },
        ...quota('L-1216C47A', 32),
      }),
      note: { basis: 'confirmed', facts: { quotaCode: 'L-1216C47A', quota: 32 } },
      mail: 'at-once',
      check: (note) => expect(advice(note)).toContain(`--quota-code L-1216C47A --desired-value 42 --region ${REGION}`),
    },
    'the G quota': ofType('g5.xlarge', 'L-DB2E81BA'),
    'the Inf quota, not the Standard I': ofType('inf2.xlarge', 'L-1945791B'),
    'the Trn quota, not the Standard T': ofType('trn1.2xlarge', 'L-2C3B7624'),
    'the Standard quota for im4gn': ofType('im4gn.large', 'L-1216C47A'),
    'a quota of 0 behind the fleet message': {
      account: failing(FLEET, quota('L-1216C47A', 0)),
      note: { basis: 'confirmed', awsSaid: FLEET },
      check: (_note, { notes }) => expect(notes).toHaveLength(1),
    },
    'a raise that has not reached EC2 yet': {
      account: failing(limitOf(32), quota('L-1216C47A', 64)),
      note: { outlook: 'may-clear' },
    },
    'an old message, whose limit is not in vCPUs': {
      message: 'You have requested more instances (21) than your current instance limit of 20 allows',
      check: (note) => expect(advice(note)).toContain('--desired-value VCPUS'),
    },
    ...pasted(
      'You have requested more vCPU cap',
      'VcpuLimitExceeded',
      'Your quota allows for 0 more running instance(s).',
    ),
    'a code cut short': { message: 'Could not launch On-Demand Instances. VcpuLimitExcee' },
    'the oldest wording, without brackets': {
      message: '20 instances are already running. Launching EC2 instance failed.',
    },
    'the instance limit without its code': {
      message: "You've reached the limit on the number of instances you can run concurrently.",
    },
    'the vCPU limit without its code': {
      message:
        "You've reached the limit on the number of vCPUs (virtual processing units) assigned to the running instances in your account.",
    },
  },
  silent: {
    'a quota that was raised since': {
      account: failing(undefined, { Activities: [failed(limitOf(32), -1200)], ...quota('L-1216C47A', 64) }),
    },
    'the fleet message when the quota has room': { account: failing(FLEET, quota('L-1216C47A', 64)) },
    'the fleet message when the quota cannot be read': { account: failing(FLEET) },
    ...pasted('AddressLimitExceeded: The maximum number of addresses has been reached.'),
  },
});
