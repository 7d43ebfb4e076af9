import { expect } from 'vitest';
import {
  failed,
  instances,
  mixed,
  offerings,
  SUBNET_B,
  SUBNET_C,
  ZONE_A,
  ZONE_B,
  ZONE_C,
} from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, edits, failing, IN_ZONE_B, pasted } from '../capacity/fixtures.js';

const MESSAGE = closed(
  `Your requested instance type (m5.large) is not supported in your requested Availability Zone (${ZONE_A}). Please retry your request by not specifying an Availability Zone or choosing ${ZONE_B}, ${ZONE_C}.`,
);
const VAGUE = closed('The requested configuration is currently not supported.');
const lacking = (...zones) => ({
  InstanceTypeOfferings: offerings().filter(
    ({ InstanceType, Location }) => InstanceType !== 'm5.large' || !zones.includes(Location),
  ),
});

causeSuite('type-not-in-az', {
  finds: {
    'only the advice at its end': { message: 'request by not specifying an Availability Zone or choosing eu-west-1a.' },
    'the subnet to drop, as a warning at capacity': {
      account: failing(MESSAGE, { fields: { Instances: instances(2) }, ...lacking(ZONE_A) }),
      note: { basis: 'confirmed', severity: 'warning', facts: { instanceType: 'm5.large', zone: ZONE_A } },
      mail: 'at-once',
      check: (note) =>
        expect(edits(note)).toEqual([
          ['instanceType', 'm5a.large'],
          ['subnets', [SUBNET_B, SUBNET_C]],
          ['subnets', [SUBNET_B]],
        ]),
    },
    'the fault before any launch has failed, as advice': {
      account: failing(undefined, lacking(ZONE_A)),
      note: { severity: 'warning' },
      mail: 'advice',
    },
    'a subnet to move to when no zone of the group has the type': {
      account: failing(MESSAGE, lacking(ZONE_A, ZONE_B)),
      check: (note) => expect(edits(note)).toContainEqual(['subnets', [SUBNET_C]]),
    },
    'a group that names zones and no subnets': {
      account: failing(MESSAGE, { fields: { VPCZoneIdentifier: '' }, ...lacking(ZONE_A) }),
      check: (note) => expect(edits(note)).toContainEqual(['availabilityZones', [ZONE_B]]),
    },
    'one refused type of a policy': {
      account: failing(MESSAGE, { fields: mixed(['m5.large', 'm5a.large']), ...lacking(ZONE_A) }),
      check: (note) => expect(edits(note)[0]).toEqual(['instanceTypes', ['m5a.large']]),
    },
    'the zone behind the vague message': { account: failing(VAGUE, lacking(ZONE_A)), note: { awsSaid: VAGUE } },
    'the subnet to drop when offerings cannot be read': {
      account: failing(MESSAGE, { InstanceTypeOfferings: undefined }),
      note: { basis: 'message-only' },
      check: (note) => expect(edits(note)).toContainEqual(['subnets', [SUBNET_B]]),
    },
    'the wording with quotes': {
      message: "The instance type 'r8id.4xlarge' is not supported in your requested Availability Zone 'us-east-1b'.",
      note: { facts: { instanceType: 'r8id.4xlarge', zone: 'us-east-1b' } },
    },
    ...pasted(
      'The requested Availability Zone is no longer supported.',
      'Your requested instance type (t3.nano) is not supported in your requested',
    ),
  },
  silent: {
    'a type that the whole Region lacks': { account: failing(undefined, lacking(ZONE_A, ZONE_B, ZONE_C)) },
    'a policy with another type for that zone': {
      account: failing(undefined, { fields: mixed(['m5.large', 'm5a.large']), ...lacking(ZONE_A) }),
    },
    'the vague message from a zone that has the type': {
      account: failing(undefined, { Activities: [failed(VAGUE, -30, IN_ZONE_B)], ...lacking(ZONE_A) }),
    },
    'a zone that the group has left': {
      account: failing(MESSAGE, { fields: { VPCZoneIdentifier: SUBNET_B }, ...lacking(ZONE_A) }),
    },
    'offerings that cannot be read': { account: failing(undefined, { InstanceTypeOfferings: undefined }) },
  },
});
