import { expect, it } from 'vitest';
import { READS } from '../../../../account/reads/table.js';
import {
  failed,
  group,
  ONE_ZONE,
  offerings,
  SUBNET_A,
  SUBNET_B,
  subnet,
  ZONE_A,
  ZONE_B,
} from '../../../support/account.js';
import { lookAt } from '../../../support/cause-suite.js';

const SHORTAGE = `We currently do not have sufficient m5.large capacity in the Availability Zone you requested (${ZONE_A}).`;
const LOCAL_ZONE = 'eu-west-1-dub-1a';
const named = (Value) => ({ Tags: [{ Key: 'Name', Value }] });

it.each([
  ['of the same use', named('data-hub-private-a'), named('data-hub-private-b'), true],
  ['with no name', named('shop-private-a'), {}, true],
  ['for databases', named('shop-private-a'), named('shop-db-b'), false],
  ['that the CDK isolates', named('App/Vpc/PrivateSubnet1'), named('App/Vpc/IsolatedSubnet2'), false],
  ['that is public by its name alone', named('shop-private-a'), named('shop-public-b'), false],
  ['in a Local Zone', {}, { AvailabilityZone: LOCAL_ZONE }, false],
  ['on an Outpost', {}, { OutpostArn: 'arn:aws:outposts:eu-west-1:444455556666:outpost/op-1' }, false],
])('offers a subnet %s only if it is like the own', async (_name, own, other, offered) => {
  const { diagnosis } = await lookAt({
    AutoScalingGroups: [group(ONE_ZONE)],
    Activities: [failed(SHORTAGE)],
    Subnets: [subnet(SUBNET_A, ZONE_A, own), subnet(SUBNET_B, ZONE_B, other)],
    InstanceTypeOfferings: offerings(undefined, [ZONE_A, ZONE_B, LOCAL_ZONE]),
  });
  expect(JSON.stringify(diagnosis.notes[0].fixes).includes(SUBNET_B)).toBe(offered);
});

it("saves nothing of a subnet's tags but its purpose", () => {
  const Tags = [...named('acme-secret-DBSubnet').Tags, { Key: 'owner', Value: 'ann' }];
  expect(READS.Subnets.redact({ Tags }).Tags).toEqual(named('db').Tags);
});
