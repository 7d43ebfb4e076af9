import { expect } from 'vitest';
import { mixed, SUBNET_A, SUBNET_B, SUBNET_C } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, edits, failing, pasted } from './fixtures.js';

const MESSAGE = closed('There is no Spot capacity available that matches your request.');
const spot = (SpotAllocationStrategy) => ({
  fields: mixed(['m5.large'], { OnDemandPercentageAboveBaseCapacity: 0, SpotAllocationStrategy }),
});

causeSuite('spot-capacity-unavailable', {
  finds: {
    'one type at the lowest price, with the dearest fix last': {
      account: failing(MESSAGE, spot('lowest-price')),
      mail: 'if-lasting',
      check: (note) =>
        expect(edits(note)).toEqual([
          ['instanceTypes', ['m5.large', 'm5a.large', 'm6i.large']],
          ['spotAllocationStrategy', 'price-capacity-optimized'],
          ['spotInstancePools', 0],
          ['subnets', [SUBNET_A, SUBNET_B, SUBNET_C]],
          ['onDemandBase', 2],
        ]),
    },
    'no new strategy when it already follows capacity': {
      account: failing(MESSAGE, spot('capacity-optimized')),
      check: (note) => expect(advice(note)).not.toContain('strategy'),
    },
    ...pasted(
      'Could not launch Spot Instances. InsufficientInstanceCapacity (see the screenshot)',
      'Could not launch Spot Instances. InsufficientInstanceCapacity - We currently do not have sufficient m5.large capacity',
      'UnfulfillableCapacity – Unable to fulfill capacity due to',
      'An error occurred (InsufficientInstanceCapacity) when calling the RunInstances operation: There is no Spot capacity avail',
      'status: capacity-not-available',
    ),
    'a code cut short': { message: 'Could not launch Spot Instances. Unfulf' },
  },
  silent: {
    'a group that has moved to On-Demand': { account: failing(MESSAGE) },
    ...pasted(
      "Could not launch Spot Instances. InsufficientInstanceCapacity - You've reached the limit of instances in this spread placement group.",
      'Could not launch Spot Instances. MaxSpotInstanceCountExceeded - Max spot instance count exceeded.',
    ),
  },
});
