import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { accountOf } from '../../account/account.js';
import { withCache } from '../../account/account-limits.js';
import { priceReads, pricingRegion } from '../../account/live/prices.js';
import { look } from '../../account/look.js';
import { embeddedAccount } from '../../account/saved.js';
import { requestHandlerFor } from '../../account/session/request-handler.js';
import { record } from '../../cli/diagnose/save.js';
import { currencyOf, PLATFORMS } from '../../core/model/prices.js';
import { answers, group, instances, NOW, ONE_ZONE, REGION, template, VPC } from '../support/account.js';
import { fakeAws } from '../support/fake-aws.js';
import { listing, priceList } from '../support/prices.js';

const QUERY = { region: REGION, platform: PLATFORMS[0], tenancy: 'Shared', types: ['c5a.large', 't2.micro'] };

const FAULTY = answers({
  AutoScalingGroups: [group({ ...ONE_ZONE, PlacementGroup: 'close' })],
  PlacementGroups: [{ GroupName: 'close', State: 'available', Strategy: 'cluster' }],
  LaunchTemplateVersions: [template({ InstanceType: 't2.micro' })],
});
const PRICED = { ...FAULTY, PriceList: priceList({ 't2.micro': 0.01, 'c5a.large': 0.1, 'm5.large': 0.05 }) };

const saved = (keys) => embeddedAccount(() => keys);
const lookIn = (account) => look(account, { subject: { group: 'shop' }, dialect: 'terraform', now: NOW });

function watched(account) {
  const keys = [];
  const read = (key, query) => {
    keys.push(key);
    return account[key](query);
  };
  return { account: accountOf(read), priceReads: () => keys.filter((key) => /Price/.test(key)) };
}

describe('the live price reads', () => {
  it('ask for the types together, and follow every page', async () => {
    const calls = await fakeAws((_action, { NextToken }) =>
      NextToken
        ? { PriceList: [listing('t2.micro', 0.01), listing('t2.micro', 9, { operation: 'RunInstances:00g0' })] }
        : { PriceList: [listing('c5a.large', 0.1)], NextToken: 'more' },
    );
    const items = await priceReads({}).PriceList(QUERY);
    expect(items.map((item) => JSON.parse(item).product.attributes.instanceType)).toEqual(QUERY.types);
    expect(items.join()).not.toContain('Reserved');
    expect(calls[0].input.ServiceCode).toBe('AmazonEC2');
    expect(calls[0].input.Filters.map(({ Type, Field, Value }) => `${Type} ${Field}=${Value}`)).toEqual([
      'TERM_MATCH regionCode=eu-west-1',
      'TERM_MATCH operatingSystem=Linux',
      'TERM_MATCH preInstalledSw=NA',
      'TERM_MATCH tenancy=Shared',
      'TERM_MATCH capacitystatus=Used',
      'TERM_MATCH marketoption=OnDemand',
      'ANY_OF instanceType=c5a.large,t2.micro',
    ]);
  });

  it("ask only for today's Spot prices, and follow every page", async () => {
    const row = '<spotPriceHistorySet><item><spotPrice>0.03</spotPrice></item></spotPriceHistorySet>';
    const calls = await fakeAws(
      (_action, { NextToken }) => `<R>${row}<nextToken>${NextToken ? '' : 'more'}</nextToken></R>`,
    );
    expect(await priceReads({}).SpotPriceHistory(QUERY)).toEqual([{ SpotPrice: '0.03' }, { SpotPrice: '0.03' }]);
    expect(calls[0].input).toMatchObject({
      'InstanceType.2': 't2.micro',
      'ProductDescription.1': 'Linux/UNIX',
      StartTime: expect.any(String),
    });
  });

  it.each([
    ['us-west-2', 'us-east-1', 'USD'],
    ['eu-north-1', 'eu-central-1', 'USD'],
    ['ap-southeast-2', 'ap-south-1', 'USD'],
    ['cn-north-1', 'cn-northwest-1', 'CNY'],
    ['us-gov-west-1', undefined, 'USD'],
  ])('price %s through %s in %s', (region, endpoint, currency) => {
    expect([pricingRegion(region), currencyOf(region)]).toEqual([endpoint, currency]);
  });

  it.each(['us-iso-east-1', 'eu-isoe-west-1', 'eusc-de-east-1'])('are not made in %s', async (region) => {
    const { account, priceReads } = watched(saved(PRICED));
    await look(account, { subject: { group: 'shop', region }, dialect: 'terraform', now: NOW });
    expect(priceReads()).toEqual([]);
  });

  it('pause for five minutes after a denial', async () => {
    const calls = await fakeAws(() => ({ status: 400, body: { __type: 'AccessDeniedException' } }));
    const { PriceList } = priceReads({});
    await expect(PriceList(QUERY)).rejects.toMatchObject({ name: 'AccessDeniedException' });
    await expect(PriceList(QUERY)).rejects.toThrow('not read');
    expect(calls).toHaveLength(1);
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 301_000);
    onTestFinished(() => clock.mockRestore());
    await expect(PriceList(QUERY)).rejects.toMatchObject({ name: 'AccessDeniedException' });
  });

  it.each([
    ['a Lambda', {}],
    ['the CLI', { requestHandler: requestHandlerFor({ direct: [] }) }],
  ])('of %s hang up on a server that never answers', async (_name, connection) => {
    const server = createServer();
    await new Promise((done) => server.listen(0, '127.0.0.1', done));
    vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${server.address().port}`);
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(priceReads(connection).PriceList(QUERY)).rejects.toThrow(/abort/i);
    // A server closes only once its connections have.
    await new Promise((done) => server.close(done));
  });
});

describe('a look', () => {
  it('reads no price for a healthy group', async () => {
    const { account, priceReads } = watched(
      saved(answers({ AutoScalingGroups: [group({ Instances: instances(2) })] })),
    );
    await lookIn(account);
    expect(priceReads()).toEqual([]);
  });

  it('shares one price read with later looks', async () => {
    const { account, priceReads } = watched(saved(PRICED));
    const cached = withCache(account, () => NOW);
    const looks = await Promise.all([lookIn(cached), lookIn(cached)]);
    expect(looks.map(({ diagnosis }) => diagnosis.notes[0].fixes[1].cost.monthlyAfter)).toEqual([73, 73]);
    expect(priceReads()).toEqual(['PriceList']);
  });

  it.each([
    ['is denied', () => Promise.reject(Object.assign(new Error(), { name: 'AccessDeniedException' }))],
    ['never answers', () => new Promise(() => {})],
  ])('is whole when the price read %s', async (_name, PriceList) => {
    const unpriced = await lookIn(saved(FAULTY));
    expect(await lookIn({ ...saved(FAULTY), PriceList })).toEqual(unpriced);
    expect(unpriced.diagnosis.notChecked).toEqual([]);
  });

  it('gives the same priced note once it is saved', async () => {
    const { account, scenarioAt } = record(saved(PRICED));
    const { notes } = (await lookIn(account)).diagnosis;
    expect(notes[0].fixes[1].changes[0].to).toBe('m5.large');
    expect((await lookIn(saved(scenarioAt(NOW)))).diagnosis.notes).toEqual(notes);
  });
});

describe("a VPC's tenancy", () => {
  const PriceList = [
    ...PRICED.PriceList,
    ...priceList({ 't2.micro': 0.02, 'm5.large': 0.1 }, { tenancy: 'Dedicated' }),
  ];
  const inVpc = (InstanceTenancy) => saved({ ...PRICED, PriceList, Vpcs: [{ VpcId: VPC, InstanceTenancy }] });
  const costIn = async (account) => (await lookIn(account)).diagnosis.notes[0].fixes[1].cost?.monthlyAfter;

  it('sets the price, also once it is saved', async () => {
    const { account, scenarioAt } = record(inVpc('dedicated'));
    expect([await costIn(inVpc('default')), await costIn(account)]).toEqual([73, 146]);
    expect(await costIn(saved(scenarioAt(NOW)))).toBe(146);
  });

  it('never gives a dedicated VPC the shared price', async () => {
    expect(await costIn({ ...inVpc('dedicated'), PriceList: saved(PRICED).PriceList })).toBeUndefined();
  });

  it.each([
    ['is not saved', saved(PRICED).Vpcs],
    ['is denied', () => Promise.reject(Object.assign(new Error(), { name: 'UnauthorizedOperation' }))],
    ['never answers', () => new Promise(() => {})],
  ])("is the template's when the VPC %s", async (_name, Vpcs) => {
    expect(await lookIn({ ...inVpc('dedicated'), Vpcs })).toEqual(await lookIn(inVpc('default')));
  });

  it('is not read for a healthy group', async () => {
    const Vpcs = vi.fn();
    await lookIn({ ...saved(answers({ AutoScalingGroups: [group({ Instances: instances(2) })] })), Vpcs });
    expect(Vpcs).not.toHaveBeenCalled();
  });

  it('is asked for by its id', async () => {
    const calls = await fakeAws(
      () => '<R><vpcSet><item><instanceTenancy>dedicated</instanceTenancy></item></vpcSet></R>',
    );
    expect(await priceReads({}).Vpcs({ id: VPC })).toEqual([{ InstanceTenancy: 'dedicated' }]);
    expect(calls[0].input).toMatchObject({ 'Filter.1.Name': 'vpc-id', 'Filter.1.Value.1': VPC });
  });
});
