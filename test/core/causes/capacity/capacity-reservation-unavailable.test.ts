import { expect } from 'vitest';
import { at, ONE_ZONE, SUBNET_A, ZONE_A } from '../../../support/account.js';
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
    'a block that has not started': {
      account: account({ State: 'scheduled', StartDate: at(5400) }),
      note: { outlook: 'may-clear', evidence: [expect.stringContaining('11:30 UTC')] },
    },
    'one that has expired': { account: account({ State: 'expired' }), note: says('cannot be used') },
    'one for another type': { account: account({ InstanceType: 'c5.large' }), note: says('is only for c5.large') },
    "one in only one of the group's zones": {
      account: account({}, { fields: {} }),
      check: (note) => expect(edits(note)[0]).toEqual(['subnets', [SUBNET_A]]),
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
    'one that has room again': { account: account({}) },
    ...pasted("Reservation 'gpu-pool' does not have sufficient capacity for the requested resources."),
  },
});
