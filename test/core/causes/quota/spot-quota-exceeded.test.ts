import { expect } from 'vitest';
import { mixed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, edits, failing, pasted, quota } from '../capacity/fixtures.js';

const MESSAGE = closed('Max spot instance count exceeded.');
const fields = mixed(['m5.large'], { OnDemandPercentageAboveBaseCapacity: 0 });

causeSuite('spot-quota-exceeded', {
  finds: {
    'a full quota': {
      account: failing(MESSAGE, { fields, ...quota('L-34B43A08', 32) }),
      check: (note) => {
        expect(advice(note)).toContain('--quota-code L-34B43A08 --desired-value 38');
        expect(edits(note)).toEqual([['onDemandBase', 2]]);
      },
    },
    "an unread quota, with the group's own need": {
      account: failing(MESSAGE, { fields }),
      check: (note) => expect(advice(note)).toMatch(/outside this group.*\n.*--desired-value 6 /),
    },
    'a quota of 0 behind the fleet message': {
      account: failing(closed('MaxFleetCountExceeded'), { fields, ...quota('L-34B43A08', 0) }),
      note: { basis: 'confirmed', facts: { quota: 0 } },
    },
    ...pasted(
      'Max spot instance count exceeded. Placing Spot instance request failed.',
      'MaxSpotInstanceCountExceeded',
    ),
  },
  silent: { 'a group that has moved to On-Demand': { account: failing(MESSAGE, quota('L-34B43A08', 0)) } },
});
