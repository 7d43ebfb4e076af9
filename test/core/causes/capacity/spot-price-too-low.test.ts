import { expect } from 'vitest';
import { mixed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, edits, failing, pasted } from './fixtures.js';

const MESSAGE = closed(
  'Your Spot request price of 0.01 is lower than the minimum required Spot request fulfillment price of 0.04.',
);
const policy = (SpotMaxPrice) => ({
  fields: mixed(['m5.large'], { OnDemandPercentageAboveBaseCapacity: 0, SpotMaxPrice }),
});

causeSuite('spot-price-too-low', {
  finds: {
    "the policy's maximum": {
      account: failing(MESSAGE, policy('0.01')),
      note: { basis: 'confirmed', facts: { maxPrice: '0.01', spotPrice: '0.04' } },
      mail: 'at-once',
      check: (note) =>
        expect(edits(note)).toEqual([
          ['spotMaxPrice', null],
          ['spotMaxPrice', '0.05'],
        ]),
    },
    "the template's maximum": {
      account: failing(MESSAGE, {
        data: { InstanceMarketOptions: { MarketType: 'spot', SpotOptions: { MaxPrice: '0.01' } } },
      }),
      check: (note) =>
        expect(note.fixes[0].changes).toEqual([{ setting: 'spotMaxPrice', of: 'shop', from: '0.01', to: null }]),
    },
    'a launch configuration, whose price is what asks for Spot': {
      account: failing(MESSAGE, {
        fields: { LaunchTemplate: undefined, LaunchConfigurationName: 'old' },
        LaunchConfigurations: [{ LaunchConfigurationName: 'old', InstanceType: 'm5.large', SpotPrice: '0.01' }],
      }),
      check: (note) =>
        expect(edits(note)).toEqual([
          ['spotMaxPrice', '0.05'],
          ['spotMaxPrice', null],
        ]),
    },
    ...pasted('Your Spot request price of 0.5 is', 'Could not launch Spot Instances. SpotMaxPriceTooLow'),
  },
  silent: {
    'a maximum that was raised since': { account: failing(MESSAGE, policy('0.09')) },
    'a maximum that was removed since': { account: failing(MESSAGE, policy('')) },
    ...pasted('We use it because the Spot price is lower than On-Demand.'),
  },
});
