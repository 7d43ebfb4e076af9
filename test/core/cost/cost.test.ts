import { describe, expect, it } from 'vitest';
import { diagnose } from '../../../core/diagnosis/diagnose.js';
import {
  at,
  failed,
  group,
  image,
  instances,
  launched,
  mixed,
  NOW,
  ONE_ZONE,
  offerings,
  SUBNET_A,
  subnet,
  template,
  ZONE_A,
  ZONE_B,
  ZONE_C,
} from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';
import { listing, priceList, spotPrice } from '../../support/prices.js';

const HOURLY = { 't2.micro': 0.01, 'c5.large': 0.12, 'c5a.large': 0.1, 'm5.large': 0.2, 'm5a.large': 0.15 };
const WINDOWS = { operatingSystem: 'Windows', operation: 'RunInstances:0002' };

/** Four t2.micro in a cluster placement group. */
const clustered = ({ fields = {}, data = {}, ...keys } = {}) => ({
  AutoScalingGroups: [group({ ...ONE_ZONE, DesiredCapacity: 4, PlacementGroup: 'close', ...fields })],
  PlacementGroups: [{ GroupName: 'close', State: 'available', Strategy: 'cluster' }],
  LaunchTemplateVersions: [template({ InstanceType: 't2.micro', ...data })],
  PriceList: priceList(HOURLY),
  ...keys,
});

async function fixOf(account, summary = /^Use /) {
  const { diagnosis } = await lookAt(account);
  return diagnosis.notes.flatMap(({ fixes }) => fixes).find((fix) => summary.test(fix.summary));
}

const usd = (monthlyBefore, monthlyAfter) => ({ currency: 'USD', monthlyBefore, monthlyAfter });

describe('the cost of a fix', () => {
  it('is the list price for 730 hours of the desired instances, in place of the guess', async () => {
    const fix = await fixOf(clustered());
    expect(fix.cost).toEqual(usd(29.2, 292));
    expect(fix.summary).toBe(
      'Use c5a.large (2 vCPU, 4 GiB; t2.micro has 1 vCPU, 1 GiB). ' +
        'The 4 instances cost about $292 a month, up from $29 (list prices).',
    );
    expect(fix.notChecked).not.toContain('price');
  });

  it('is absent from a fix that buys the same', async () => {
    expect(await fixOf(clustered(), /^Remove the placement/)).not.toHaveProperty('cost');
  });

  it('names the cheapest type that fits, even when it is not the closest', async () => {
    const fix = await fixOf(clustered({ PriceList: priceList({ ...HOURLY, 'm5a.large': 0.09 }) }));
    expect(fix.changes[0].to).toBe('m5a.large');
    expect(fix.cost).toEqual(usd(29.2, 262.8));
  });

  it('gives the price of one instance for a group that wants none', async () => {
    const fix = await fixOf(clustered({ fields: { MinSize: 0, DesiredCapacity: 0 } }));
    expect(fix.summary).toContain('One instance costs about $73 a month, up from $7.30');
    expect(fix.cost).toEqual(usd(0, 0));
  });

  it.each([[{ UsageOperation: 'RunInstances:0002' }], [{ PlatformDetails: 'Windows' }], [{ Platform: 'windows' }]])(
    "takes Windows's price for %o, and not that of another license",
    async (fields) => {
      const PriceList = [
        ...priceList(HOURLY),
        ...priceList(HOURLY, { ...WINDOWS, operation: 'RunInstances:0800' }),
        ...priceList(HOURLY, { ...WINDOWS, operation: undefined, licenseModel: 'Bring your own license' }),
        ...priceList(HOURLY, { ...WINDOWS, preInstalledSw: 'SQL Web', operation: undefined }),
        ...priceList({ 't2.micro': 0.02, 'c5a.large': 0.5 }, WINDOWS),
      ];
      const fix = await fixOf(clustered({ Images: [image(fields)], PriceList }));
      expect(fix.cost).toEqual(usd(58.4, 1460));
      expect(fix.summary).toContain('$1,460');
    },
  );

  it('takes the price of the tenancy and the Region, and skips zeros and reservations', async () => {
    const dedicated = { tenancy: 'Dedicated' };
    const PriceList = [
      ...priceList(HOURLY),
      ...priceList(HOURLY, { ...dedicated, regionCode: 'us-east-1' }),
      ...priceList(HOURLY, { ...dedicated, capacitystatus: 'UnusedCapacityReservation' }),
      listing('c5a.large', 0, dedicated),
      'not JSON',
      ...priceList({ 't2.micro': 0.02, 'c5a.large': 0.2 }, dedicated),
    ];
    const fix = await fixOf(clustered({ data: { Placement: { Tenancy: 'dedicated' } }, PriceList }));
    expect(fix.cost).toEqual(usd(58.4, 584));
  });

  it('counts instances by their weights, and gives a range for several types', async () => {
    const overrides = [
      { InstanceType: 't2.micro', WeightedCapacity: '1' },
      { InstanceType: 'm5.large', WeightedCapacity: '3' },
    ];
    const fix = await fixOf(clustered({ fields: mixed(overrides) }), /^Remove t2/);
    expect(fix.cost).toEqual(usd(292, 292));
    expect(fix.summary).toContain('The 4 capacity units cost about $292 a month, against $29 to $292 now');
  });

  it("takes the newest Spot price in the group's own zones", async () => {
    const SpotPriceHistory = [
      spotPrice('t2.micro', ZONE_A, 0.005),
      spotPrice('c5a.large', ZONE_A, 0.9, { Timestamp: '2026-01-01T00:00:00Z' }),
      spotPrice('c5a.large', ZONE_A, 0.05),
      spotPrice('c5.large', ZONE_A, 0.04),
      spotPrice('c5.large', ZONE_C, 0.9),
      spotPrice('m5.large', ZONE_A, 0.01, { ProductDescription: 'Windows' }),
    ];
    const fix = await fixOf(clustered({ data: { InstanceMarketOptions: { MarketType: 'spot' } }, SpotPriceHistory }));
    expect(fix.changes[0].to).toBe('c5.large');
    expect(fix.cost).toEqual(usd(14.6, 116.8));
    expect(fix.summary).toContain("(today's Spot prices)");
  });

  it('prices a move from Spot to On-Demand, with the On-Demand share rounded up', async () => {
    const distribution = { OnDemandBaseCapacity: 1, OnDemandPercentageAboveBaseCapacity: 10 };
    const account = {
      AutoScalingGroups: [group({ DesiredCapacity: 5, ...mixed(['m5.large'], distribution) })],
      Activities: [
        failed(
          'Could not launch Spot Instances. InsufficientInstanceCapacity - There is no Spot capacity available that matches your request.',
        ),
      ],
      PriceList: priceList(HOURLY),
      SpotPriceHistory: [spotPrice('m5.large', ZONE_A, 0.05), spotPrice('m5.large', ZONE_B, 0.1)],
    };
    const fix = await fixOf(account, /On-Demand base/);
    expect(fix.cost).toEqual(usd(511, 730));
    expect(fix.summary).toContain("about $730 a month, up from $402 to $511 (list prices and today's Spot prices)");
    expect((await fixOf({ ...account, PriceList: undefined }, /On-Demand base/)).summary).toContain('That costs more.');
  });

  it('is given for a command that changes the size', async () => {
    const change = (seconds, by, from, to) =>
      launched(seconds, 20, {
        Cause: `At ${at(seconds).slice(0, 19)}Z ${by} changing the desired capacity from ${from} to ${to}.`,
      });
    const account = {
      AutoScalingGroups: [group({ Instances: instances(2) })],
      Activities: [
        change(-60, 'a user request update of AutoScalingGroup constraints to min: 1, max: 10, desired: 2', 5, 2),
        change(-660, 'a monitor alarm busy in state ALARM triggered policy busy', 2, 5),
      ],
      ScalingPolicies: [{ AutoScalingGroupName: 'shop', PolicyName: 'busy' }],
      PriceList: priceList(HOURLY),
    };
    expect((await fixOf(account, /set it back/)).cost).toEqual(usd(292, 730));
  });

  it('is in yuan in China', async () => {
    const { snapshot } = await lookAt(clustered());
    const { notes } = diagnose({ ...snapshot, subject: { region: 'cn-north-1' } }, NOW);
    expect(notes[0].fixes[1]).toMatchObject({ cost: { currency: 'CNY' }, summary: expect.stringContaining('CNY 292') });
  });

  const LOCAL_ZONE = 'eu-west-1-dub-1a';

  it.each(
    Object.entries({
      'no price list': { PriceList: undefined },
      'no price for the old type': { PriceList: priceList({ 'c5a.large': 0.1 }) },
      'two prices for one type': { PriceList: [...priceList(HOURLY), listing('t2.micro', 0.02)] },
      'an image that cannot be read': { Images: undefined },
      'an image that a parameter names': { data: { ImageId: 'resolve:ssm:/images/shop' } },
      'a license of your own': { Images: [image({ UsageOperation: 'RunInstances:0800' })] },
      'a Marketplace image': { Images: [image({ ProductCodes: [{ ProductCodeId: 'abc' }] })] },
      'a Dedicated Host': { data: { Placement: { Tenancy: 'host' } } },
      'Spot with only On-Demand prices': { data: { InstanceMarketOptions: { MarketType: 'spot' } } },
      'an Outpost': { Subnets: [subnet(SUBNET_A, ZONE_A, { OutpostArn: 'arn:aws:outposts:::outpost/op-1' })] },
      'a Local Zone': {
        Subnets: [subnet(SUBNET_A, LOCAL_ZONE)],
        InstanceTypeOfferings: offerings(undefined, [LOCAL_ZONE]),
      },
    }),
  )('is not guessed with %s', async (_name, keys) => {
    const fix = await fixOf(clustered(keys));
    expect(fix).not.toHaveProperty('cost');
    expect(fix.summary).toMatch(/expect it to cost more\.$/);
    expect(fix.notChecked).toContain('price');
  });
});
