import { expect } from 'vitest';
import {
  failed,
  group,
  instances,
  ONE_ZONE,
  SUBNET_A,
  SUBNET_B,
  ZONE_A,
  ZONE_B,
  ZONE_C,
} from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

const message = (zone) =>
  `The placement group 'near' is in use in another availability zone: ${zone}. Launching EC2 instance failed.`;
const members = (zone) => [
  { Instances: [{ State: { Name: 'running' }, Placement: { GroupName: 'near', AvailabilityZone: zone } }] },
];
const account = ({ strategy = 'cluster', fields = {}, ...keys } = {}) => ({
  AutoScalingGroups: [group({ PlacementGroup: 'near', ...fields })],
  PlacementGroups: [{ GroupName: 'near', Strategy: strategy }],
  Activities: [failed(message('null'))],
  ...keys,
});

causeSuite('placement-group-az-conflict', {
  finds: {
    "two zones, and keeps the one that the placement group's instances are in": {
      account: account({ Reservations: members(ZONE_B) }),
      note: { basis: 'confirmed', facts: { zone: ZONE_B } },
      check: (note) =>
        expect(note.fixes[1].changes).toEqual([{ setting: 'subnets', from: [SUBNET_A, SUBNET_B], to: [SUBNET_B] }]),
    },
    'the zone from the message when instances cannot be read': {
      account: account({ Activities: [failed(message(ZONE_B))] }),
      check: (note) => expect(note.fixes[1].changes[0].to).toEqual([SUBNET_B]),
    },
    'a placement group that others have pinned to a zone that this group lacks': {
      account: account({ fields: ONE_ZONE, Reservations: members(ZONE_C) }),
      note: { headline: `the cluster placement group is in ${ZONE_C}, which the group does not use` },
    },
    'a warning when the one zone holds all the capacity': {
      account: account({ fields: { Instances: instances(2, { AvailabilityZone: ZONE_A }) } }),
      note: { severity: 'warning' },
      check: (note) => expect(note.fixes[1].changes[0].to).toEqual([SUBNET_A]),
    },
    "a pasted message, without AWS's nulls": {
      message: "The placement group 'null' is in use in another availability zone: null.",
      check: (note) => expect(note.facts).toEqual({}),
    },
    'the older wording': {
      message: 'The hpc_01 Placement Group has already been used in another Availability Zone.',
      note: { facts: { placementGroup: 'hpc_01' } },
    },
    'only the end of the message': {
      message: 'is in use in another availability zone: eu-west-1c',
      note: { facts: { zone: 'eu-west-1c' } },
    },
  },
  silent: {
    'a spread group over two zones': { account: account({ strategy: 'spread' }) },
    'a cluster group in one zone': { account: account({ fields: ONE_ZONE, Activities: [] }) },
    'a failure from before the other zone was dropped': {
      account: account({ fields: ONE_ZONE, Reservations: members(ZONE_A) }),
    },
  },
});
