import { expect } from 'vitest';
import { mixed, OFFERED, offerings } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, edits, failing, pasted } from '../capacity/fixtures.js';

const MESSAGE = closed(
  'Could not launch On-Demand Instances. InvalidParameterCombination - The specified instance type is not eligible for Free Tier.',
);

causeSuite('free-tier-restriction', {
  finds: {
    'an eligible type of the same size': {
      account: failing(MESSAGE, { InstanceTypeOfferings: offerings([...OFFERED, 'm7i-flex.large']) }),
      note: { basis: 'confirmed', facts: { instanceType: 'm5.large' } },
      check: (note) => expect(edits(note)).toEqual([['instanceType', 'm7i-flex.large']]),
    },
    'a smaller type when no other is eligible': {
      account: failing(MESSAGE),
      check: (note) => expect(edits(note)).toEqual([['instanceType', 't3.micro']]),
    },
    'one type of several': {
      account: failing(MESSAGE, { fields: mixed(['m5.large', 't3.micro']) }),
      check: (note) => expect(edits(note)).toEqual([['instanceTypes', ['t3.micro']]]),
    },
    ...pasted(MESSAGE, 'AsgInstanceLaunchFailures: not eligible for Free Tier'),
    'a volume type': {
      message: 'The specified volume type is not eligible for Free Tier',
      note: { headline: 'an account on the Free plan cannot use this volume type' },
    },
    'a health issue with its middle left out': { message: 'AsgInstanceLaunchFailures: ... not eligible for Free Tier' },
  },
  silent: {
    'a group that has an eligible type now': { account: failing(MESSAGE, { data: { InstanceType: 't3.micro' } }) },
    ...pasted('NAT gateways are not eligible for the Free Tier.'),
  },
});
