import { expect } from 'vitest';
import { failed, group, instances, ONE_ZONE, SUBNET_A, SUBNET_B, ZONE_A } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

const SHORTAGE =
  'Could not launch On-Demand Instances. UnfulfillableCapacity - Unable to fulfill capacity due to your request configuration.';
const LIMIT = "You've reached the limit of instances in this spread placement group.";

const account = ({ desired = 9, running = 7, placement = {}, fields = {}, ...keys } = {}) => ({
  AutoScalingGroups: [
    group({
      ...ONE_ZONE,
      PlacementGroup: 'apart',
      DesiredCapacity: desired,
      Instances: instances(running, { AvailabilityZone: ZONE_A }),
      ...fields,
    }),
  ],
  PlacementGroups: [{ GroupName: 'apart', Strategy: 'spread', ...placement }],
  Activities: [failed(SHORTAGE)],
  ...keys,
});
const neighbours = [
  { Instances: Array.from({ length: 7 }, () => ({ Placement: { GroupName: 'apart', AvailabilityZone: ZONE_A } })) },
];

causeSuite('placement-group-spread-limit', {
  finds: {
    'the limit behind a message about capacity, as the only note': {
      account: account(),
      note: { basis: 'confirmed', outlook: 'needs-change', awsSaid: SHORTAGE, facts: { limit: 7 } },
      mail: 'at-once',
      check: (note, { notes }) => {
        expect(notes).toEqual([note]);
        expect(note.fixes[0].changes[0].to).toEqual([SUBNET_A, SUBNET_B]);
      },
    },
    "a placement group that another group's instances have filled": {
      account: account({ desired: 3, running: 2, Reservations: neighbours }),
      note: { basis: 'confirmed' },
    },
    'a size that cannot fit, before any launch has failed': { account: account({ running: 0, Activities: [] }) },
    'the pasted message': { message: LIMIT, note: { basis: 'message-only' } },
  },
  silent: {
    'a real shortage while the zone has room': { account: account({ running: 3 }) },
    'exactly seven': { account: account({ desired: 7, Activities: [] }) },
    'a partition group': { account: account({ placement: { Strategy: 'partition' }, Activities: [failed(LIMIT)] }) },
    'a host-level group': { account: account({ placement: { SpreadLevel: 'host' }, Activities: [] }) },
    'a size that counts vCPUs': {
      account: account({ desired: 12, running: 0, fields: { DesiredCapacityType: 'vcpu' }, Activities: [] }),
    },
  },
});
