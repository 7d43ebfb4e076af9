import { expect } from 'vitest';
import { at, mixed, ONE_ZONE, SUBNET_A, ZONE_A, ZONE_B } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, edits, failing, pasted } from './fixtures.js';

const ID = 'cr-0123456789abcdef0';
const MESSAGE = closed(
  'The requested reservation does not have sufficient compatible and available capacity for this request.',
);
const account = (reservation, keys = {}) =>
  failing(MESSAGE, {
    fields: ONE_ZONE,
    data: { CapacityReservationSpecification: { CapacityReservationTarget: { CapacityReservationId: ID } } },
    CapacityReservations: [
      {
        CapacityReservationId: ID,
        State: 'active',
        InstanceType: 'm5.large',
        AvailabilityZone: ZONE_A,
        TotalInstanceCount: 5,
        AvailableInstanceCount: 3,
        ...reservation,
      },
    ],
    ...keys,
  });
const SECOND = 'cr-0fedcba9876543210';
const reserved = (CapacityReservationId, AvailabilityZone, AvailableInstanceCount) => ({
  CapacityReservationId,
  AvailabilityZone,
  AvailableInstanceCount,
  State: 'active',
  TotalInstanceCount: 5,
});
const onGroup = (CapacityReservations, fields = ONE_ZONE, preference = 'only') =>
  failing(MESSAGE, {
    fields: {
      ...fields,
      CapacityReservationSpecification: {
        CapacityReservationPreference: `capacity-reservations-${preference}`,
        CapacityReservationTarget: {
          CapacityReservationIds: CapacityReservations.map((one) => one.CapacityReservationId),
        },
      },
    },
    CapacityReservations,
  });
const segments = (...TargetCapacityTypes) => ({
  ...ONE_ZONE,
  ...mixed(['m5.large'], { DistributionSegments: [{ TargetCapacityTypes }] }),
});
const says = (text) => ({ basis: 'confirmed', headline: expect.stringContaining(text) });

causeSuite('capacity-reservation-unavailable', {
  finds: {
    'no reservation with room': {
      message: closed('There are no active Capacity Reservations with available capacity.'),
    },
    'a full one, and the size that fits': {
      account: account({ AvailableInstanceCount: 0 }),
      note: says('is full'),
      check: (note) => expect(advice(note)).toContain(`--capacity-reservation-id ${ID} --instance-count 7`),
    },
    'a full one that the group names, and keeps it as the target': {
      account: onGroup([reserved(ID, ZONE_A, 0)]),
      note: says(`${ID} is full`),
      check: (note) => expect(advice(note)).toMatch(new RegExp(`capacity-reservations-first.*Ids.*${ID}`)),
    },
    "the full one of a group's two zones": {
      account: onGroup([reserved(ID, ZONE_A, 2), reserved(SECOND, ZONE_B, 0)], {}),
      note: says(`${SECOND} is full`),
    },
    'segments with no On-Demand': {
      account: onGroup([reserved(ID, ZONE_A, 0)], segments('on-demand-capacity-reservation')),
      check: (note) => expect(advice(note)).toContain('Add on-demand'),
    },
    'a block that has not started': {
      account: account({ State: 'scheduled', StartDate: at(5400) }),
      note: { outlook: 'may-clear', evidence: [expect.stringContaining('11:30 UTC')] },
    },
    'one that has expired': { account: account({ State: 'expired' }), note: says('cannot be used') },
    'one for another type': { account: account({ InstanceType: 'c5.large' }), note: says('is only for c5.large') },
    "one in only one of the group's zones": {
      account: account({}, { fields: {} }),
      check: (note) =>
        expect(edits(note)).toEqual([
          ['capacityReservation', null],
          ['subnets', [SUBNET_A]],
        ]),
    },
    'one that is gone': { account: account({}, { CapacityReservations: [] }), note: says('does not exist') },
    'one that cannot be read': {
      account: account({}, { CapacityReservations: undefined }),
      note: { basis: 'message-only', facts: { reservation: ID } },
    },
    'a pasted block': {
      message: `Your Capacity Block reservation ${ID} is not active yet.`,
      note: { outlook: 'may-clear' },
    },
    ...pasted('ReservationCapacityExceeded', `The Capacity Reservation ${ID} has expired.`),
    'only the end of the message': { message: 'cr-0ca9ca9ca9ca9ca91 is not active yet.' },
  },
  silent: {
    'a full one beside one with room': { account: onGroup([reserved(ID, ZONE_A, 0), reserved(SECOND, ZONE_A, 2)]) },
    'one with room in each zone': { account: onGroup([reserved(ID, ZONE_A, 2), reserved(SECOND, ZONE_B, 2)], {}) },
    'a group that falls back by now': { account: onGroup([reserved(ID, ZONE_A, 0)], ONE_ZONE, 'first') },
    'one that has room again': { account: account({}) },
    ...pasted("Reservation 'gpu-pool' does not have sufficient capacity for the requested resources."),
  },
});
