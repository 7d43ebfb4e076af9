import { expect } from 'vitest';
import { ZONE_A } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, edits, failing, pasted } from './fixtures.js';

const MESSAGE = closed('You do not have a host with a matching configuration and sufficient capacity.');

causeSuite('dedicated-host-unavailable', {
  finds: {
    'a type that refuses the tenancy, which no host would fix': {
      account: failing(closed('The requested tenancy is not supported for this instance type.'), {
        data: { InstanceType: 't2.micro', Placement: { Tenancy: 'dedicated' } },
      }),
      check: (note) => expect(note.fixes.map(({ changes }) => changes[0]?.to)).toEqual(['default']),
    },
    'host tenancy with no host': {
      account: failing(MESSAGE, { data: { Placement: { Tenancy: 'host' } } }),
      check: (note) => {
        expect(edits(note)).toEqual([['tenancy', 'default']]);
        expect(advice(note)).toContain(`allocate-hosts --instance-type m5.large --availability-zone ${ZONE_A}`);
      },
    },
    'a Mac, which cannot use shared hardware': {
      account: failing(MESSAGE, { data: { InstanceType: 'mac2.metal', Placement: { Tenancy: 'host' } } }),
      check: (note) => expect(edits(note)).toEqual([]),
    },
    'a named host': {
      message: 'Dedicated host h-0123456789abcdef0 has insufficient capacity to launch',
      note: { facts: { host: 'h-0123456789abcdef0' } },
    },
    ...pasted('InsufficientHostCapacity: Insufficient capacity.'),
    'the quota of hosts': {
      message: "The number of Dedicated hosts you've requested (1) would bring your total up to 2",
      note: { headline: 'the quota of Dedicated Hosts is used up' },
    },
    'no compatible host': {
      message:
        'There are no available or compatible Dedicated Hosts available on which to launch or start the instance.',
    },
    'no valid host': { message: 'UnavailableHostRequirements' },
    'a full host': { message: 'There is not enough capacity on the Dedicated Host to launch or start the instance.' },
    'a host for another type': { message: 'The instance type is not supported on the Dedicated Host.' },
    'a host in another zone': {
      message: 'ZonesMismatched: The Availability Zone for the instance does not match that of the Dedicated Host.',
    },
    'a tenancy that is refused': {
      message: 'UnsupportedTenancy: The specified tenancy is unsupported.',
      note: { headline: 'the instance type cannot run with the requested tenancy' },
    },
  },
  silent: {
    "a VPC's tenancy": {
      message: 'An error occurred (UnsupportedTenancy) when calling the ModifyVpcTenancy operation',
    },
    'a template that has default tenancy now': {
      account: failing(MESSAGE, { data: { Placement: { Tenancy: 'default' } } }),
    },
    ...pasted('ssh: host build-7 does not exist'),
  },
});
