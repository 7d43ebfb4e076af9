import { expect } from 'vitest';
import { SUBNET_A, SUBNET_B, SUBNET_C, subnet, ZONE_A, ZONE_B, ZONE_C } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, edits, failing, pasted } from '../capacity/fixtures.js';

const MESSAGE = closed(
  `There are not enough free addresses in subnet '${SUBNET_A}' to satisfy the requested number of instances.`,
);
const ROOMY = 'subnet-0dddd4444dddd4444';
const withFree = (AvailableIpAddressCount, fields = {}, ...more) => ({
  Subnets: [subnet(SUBNET_A, ZONE_A, { AvailableIpAddressCount, ...fields }), subnet(SUBNET_B, ZONE_B), ...more],
});

causeSuite('subnet-ips-exhausted', {
  finds: {
    'a full subnet, and a spare one in its zone': {
      account: failing(
        MESSAGE,
        withFree(0, {}, subnet(SUBNET_C, ZONE_C, { AvailableIpAddressCount: 900 }), subnet(ROOMY, ZONE_A)),
      ),
      note: { basis: 'confirmed', severity: 'error', facts: { subnet: SUBNET_A } },
      check: (note) => expect(edits(note)).toEqual([['subnets', [SUBNET_B, ROOMY]]]),
    },
    'no public subnet in place of a private one': {
      account: failing(MESSAGE, withFree(0, {}, subnet(ROOMY, ZONE_A, { MapPublicIpOnLaunch: true }))),
      check: (note) => expect(edits(note)).toEqual([['subnets', [SUBNET_B]]]),
    },
    'a full subnet that has failed no launch, as advice': {
      account: failing(undefined, withFree(0)),
      note: { severity: 'warning' },
      mail: 'advice',
    },
    'a subnet with one address back': { account: failing(MESSAGE, withFree(1)), note: { basis: 'message-only' } },
    ...pasted(MESSAGE, 'InsufficientFreeAddressesInSubnet'),
    'only the end of the message': {
      message: "addresses in subnet 'subnet-0aaaa1111aaaa1111' to satisfy the requested number of instances.",
    },
    "EKS's code": { message: 'InsufficientFreeAddresses' },
    "the reference's wording": {
      message: 'The specified subnet does not contain enough free private IP addresses to fulfill your request.',
    },
  },
  silent: {
    'a NAT gateway': {
      message: 'InsufficientFreeAddressesInSubnet: Subnet has insufficient free addresses to create this NAT gateway',
    },
    'a subnet that has room again': { account: failing(MESSAGE) },
    'a subnet that the group has left': {
      account: failing(MESSAGE, { fields: { VPCZoneIdentifier: SUBNET_B }, ...withFree(0) }),
    },
    'an IPv6-only subnet': { account: failing(undefined, withFree(0, { Ipv6Native: true })) },
  },
});
