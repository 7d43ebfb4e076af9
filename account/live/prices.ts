import {
  type _InstanceType,
  DescribeVpcsCommand,
  EC2Client,
  paginateDescribeSpotPriceHistory,
} from '@aws-sdk/client-ec2';
import { type Filter, PricingClient, paginateGetProducts } from '@aws-sdk/client-pricing';
import { MINUTE } from '../../core/model/time.js';
import type { Account } from '../account.js';
import { type Connection, lazily, PRICE_DEADLINE } from '../client-config.js';
import { ReadFailure } from '../read-failure.js';
import { listingFilters, PRICE_READS, type PriceQuery, shortListing, spotDescriptions } from '../reads/prices.js';
import { collect } from './paging.js';

/** After a read fails or is slow, the next ones are not tried. So a storm waits once, not for each group. */
const PAUSE = 5 * MINUTE;

/** The nearest Region that serves the Pricing API. Each prices its whole partition. GovCloud has none. */
export function pricingRegion(region: string): string | undefined {
  if (region.startsWith('us-gov-')) return undefined;
  if (region.startsWith('cn-')) return 'cn-northwest-1';
  if (region.startsWith('ap-')) return 'ap-south-1';
  return /^(?:eu|me|af|il)-/.test(region) ? 'eu-central-1' : 'us-east-1';
}

type PriceRead<Query, T> = (query: Query, options: { abortSignal: AbortSignal }) => Promise<T[]>;

/** A call that is given up is also aborted, since an open socket would keep a command from exiting. */
function impatient<Query, T>(read: PriceRead<Query, T>): (query: Query) => Promise<T[]> {
  let pausedUntil = 0;
  return async (query) => {
    if (Date.now() < pausedUntil) throw new ReadFailure('not-read');
    try {
      return await read(query, { abortSignal: AbortSignal.timeout(PRICE_DEADLINE) });
    } catch (error) {
      pausedUntil = Date.now() + PAUSE;
      throw error;
    }
  };
}

function filtersOf(query: PriceQuery): Filter[] {
  const exact = Object.entries(listingFilters(query));
  return [
    ...exact.map(([Field, Value]): Filter => ({ Type: 'TERM_MATCH', Field, Value })),
    { Type: 'ANY_OF', Field: 'instanceType', Value: query.types.join(',') },
  ];
}

export function priceReads(connection: Connection): Pick<Account, keyof typeof PRICE_READS> {
  // These clients are apart from the others, so that a throttled price slows no other read.
  const config = { ...connection, maxAttempts: 1 };
  const ec2 = lazily(() => new EC2Client(config));
  let pricing: PricingClient | undefined;
  return {
    PriceList: impatient(async (query, options) => {
      const region = pricingRegion(query.region);
      if (region === undefined) return [];
      pricing ??= new PricingClient({ ...config, region });
      const request = { ServiceCode: 'AmazonEC2', Filters: filtersOf(query) };
      const pages = paginateGetProducts({ client: pricing, pageSize: 100 }, request, options);
      // The SDK wraps each string in an object.
      const listings = (await collect(pages, (page) => page.PriceList)).map((item) => shortListing(String(item)));
      return PRICE_READS.PriceList.select(listings, query);
    }),
    SpotPriceHistory: impatient(({ types, platform }, options) => {
      const request = {
        InstanceTypes: types as _InstanceType[],
        ProductDescriptions: spotDescriptions(platform),
        // With this, each pool gives only the price that holds now.
        StartTime: new Date(),
      };
      const pages = paginateDescribeSpotPriceHistory({ client: ec2(), pageSize: 1000 }, request, options);
      return collect(pages, (page) => page.SpotPriceHistory);
    }),
    Vpcs: impatient(async ({ id }, options) => {
      // With a filter, a VPC that is gone is no failure, which would pause the read for other groups.
      const request = { Filters: [{ Name: 'vpc-id', Values: [id] }] };
      return (await ec2().send(new DescribeVpcsCommand(request), options)).Vpcs ?? [];
    }),
  };
}
