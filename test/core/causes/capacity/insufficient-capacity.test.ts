import { expect } from 'vitest';
import {
  failed,
  instances,
  launched,
  mixed,
  ONE_ZONE,
  offerings,
  SUBNET_A,
  SUBNET_B,
  SUBNET_C,
  ZONE_A,
  ZONE_B,
  ZONE_C,
} from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, edits, failing, pasted } from './fixtures.js';

const MESSAGE = closed(
  `We currently do not have sufficient m5.large capacity in the Availability Zone you requested (${ZONE_A}). You can currently get m5.large capacity by not specifying an Availability Zone in your request or choosing ${ZONE_B}, ${ZONE_C}.`,
);
const CLUSTER = {
  fields: { ...ONE_ZONE, PlacementGroup: 'near' },
  PlacementGroups: [{ GroupName: 'near', Strategy: 'cluster' }],
};

causeSuite('insufficient-capacity', {
  finds: {
    'a placeholder for the type': {
      message: 'We currently do not have sufficient <instance type> capacity in the Availability Zone you requested',
    },
    'a shortage, with types of the same size and a zone that AWS names': {
      account: failing(MESSAGE),
      note: {
        outlook: 'may-clear',
        basis: 'message-only',
        severity: 'error',
        facts: { instanceType: 'm5.large', zone: ZONE_A },
      },
      mail: 'if-lasting',
      check: (note) =>
        expect(edits(note)).toEqual([
          ['instanceTypes', ['m5.large', 'm5a.large', 'm6i.large']],
          ['subnets', [SUBNET_A, SUBNET_B, SUBNET_C]],
        ]),
    },
    'only types that the policy lacks': {
      account: failing(MESSAGE, { fields: mixed(['m5.large', 'm6i.large']) }),
      check: (note) =>
        expect(edits(note)[0]).toEqual([
          'instanceTypes',
          ['m5.large', 'm6i.large', 'm5a.large', 'r5.large', 'm5.xlarge'],
        ]),
    },
    'no further zone for a cluster group': {
      account: failing(MESSAGE, CLUSTER),
      check: (note) => expect(advice(note)).not.toMatch(/subnet/),
    },
    'no policy for a template that asks for Spot itself': {
      account: failing(MESSAGE, { data: { InstanceMarketOptions: { MarketType: 'spot' } } }),
      check: (note) => expect(edits(note).map(([setting]) => setting)).toEqual(['instanceType', 'subnets']),
    },
    'no edit that would leave a type without a weight': {
      account: failing(MESSAGE, {
        fields: mixed([{ InstanceType: 'm5.large', WeightedCapacity: '2' }]),
        InstanceTypeOfferings: offerings(['m5.large', 'r5.large']),
      }),
      check: (note) => expect(note.fixes[0]).toMatchObject({ changes: [], summary: expect.stringContaining('weight') }),
    },
    'a warning at capacity': {
      account: failing(MESSAGE, { fields: { Instances: instances(2) } }),
      note: { severity: 'warning' },
    },
    "a fleet's bare wording, in a group without Spot": {
      account: failing(closed('Unable to fulfill capacity due to your request configuration.'), {
        fields: mixed(['m5.large']),
      }),
      check: (_note, { notes }) => expect(notes).toHaveLength(1),
    },
    'GPU types with the same drivers': {
      message:
        'We currently do not have sufficient g4dn.2xlarge capacity in the Availability Zone you requested (us-west-2a).',
      check: (note) => expect(edits(note)[0][1]).toEqual(['g4dn.2xlarge', 'g5.2xlarge', 'g6.2xlarge']),
    },
    'no failed zone among those that AWS offers instead': {
      message:
        'You can currently get c5.large capacity by not specifying an Availability Zone in your request or choosing us-east-1b.',
      check: (note) => expect(note.facts.zone).toBeUndefined(),
    },
    ...pasted(
      'We currently do not have sufficient trn1.32xl',
      'Server.InsufficientInstanceCapacity',
      'Insufficient capacity.',
      'AsgInstanceLaunchFailures: insufficient capacity',
      'Could not launch On-Demand Instances. UnfulfillableCapacity - Unable to fulfill capacity due to your request configuration.',
    ),
    'a message that lost its start': {
      message: 'requested (eu-west-1a). Our system will be working on provisioning additional capacity.',
      note: { facts: { zone: 'eu-west-1a' } },
    },
  },
  silent: {
    'a type that the group no longer uses': { account: failing(MESSAGE, { data: { InstanceType: 'c5.large' } }) },
    'a zone that the group has left': {
      account: failing(MESSAGE, { fields: { AvailabilityZones: [ZONE_B], VPCZoneIdentifier: SUBNET_B } }),
    },
    'a shortage that the next attempt filled': {
      account: failing(MESSAGE, {
        fields: { Instances: instances(2) },
        Activities: [launched(-50), failed(MESSAGE, -60)],
      }),
    },
    ...pasted(
      'Could not launch Spot Instances. InsufficientInstanceCapacity - We currently do not have sufficient m5.large capacity',
      'java.nio.BufferOverflowException: insufficient capacity in ring buffer',
      'We currently do not have sufficient permissions to push',
      'Dedicated host h-0123456789abcdef0 has insufficient capacity to launch the instances in this request.',
    ),
  },
});
