import type * as ec2 from '@aws-sdk/client-ec2';
import type { Platform, Product } from '../../core/model/prices.js';
import { type FieldsOf, keepOnly, type ValueOf } from './fields.js';
import { byId, isOrUnsaid, read } from './read.js';

export interface PriceQuery extends Pick<Product, 'platform' | 'tenancy'> {
  region: string;
  types: string[];
}

const ATTRIBUTES = {
  instanceType: 'text',
  regionCode: 'text',
  operatingSystem: 'text',
  preInstalledSw: 'text',
  tenancy: 'text',
  capacitystatus: 'text',
  marketoption: 'text',
  licenseModel: 'text',
  operation: 'text',
} as const;

type Attributes = ValueOf<typeof ATTRIBUTES>;

interface Rate {
  unit?: string;
  pricePerUnit?: Partial<Record<string, string>>;
}

/** The part of a price list's item that is used. */
export interface Listing {
  attributes: Attributes;
  rates: Rate[];
}

/** The Pricing API gives each item as JSON inside a string. One that cannot be read has no rate. */
export function parseListing(text: string): Listing {
  try {
    const { product, terms } = JSON.parse(text);
    const rates = Object.values<{ priceDimensions: Record<string, Rate> }>(terms.OnDemand)
      .flatMap(({ priceDimensions }) => Object.values(priceDimensions))
      .map(({ unit, pricePerUnit }) => ({ unit, pricePerUnit }));
    return { attributes: keepOnly(ATTRIBUTES, { ...product.attributes }) as Attributes, rates };
  } catch {
    return { attributes: {}, rates: [] };
  }
}

/** The same item without its reserved terms, which are most of its size. */
export function shortListing(text: string): string {
  const { attributes, rates } = parseListing(text);
  const OnDemand = { term: { priceDimensions: { ...rates } } };
  return JSON.stringify({ product: { attributes }, terms: { OnDemand } });
}

/** The attributes that the Pricing API is asked to match, beside the type. */
export function listingFilters({ region, platform, tenancy }: PriceQuery): Attributes {
  return {
    regionCode: region,
    operatingSystem: platform.operatingSystem,
    preInstalledSw: platform.preInstalledSw,
    tenancy,
    // The other values are for capacity reservations and Capacity Blocks.
    capacitystatus: 'Used',
    marketoption: 'OnDemand',
  };
}

/** Windows has several licenses under the same filters. Only the operation tells all of them apart. */
function hasLicenseOf({ operation, licenseModel = '' }: Attributes, platform: Platform): boolean {
  if (operation !== undefined) return operation === platform.operation;
  return !/bring your own|infrastructure/i.test(licenseModel);
}

function isListingFor(text: string, query: PriceQuery): boolean {
  const { attributes } = parseListing(text);
  const matches = Object.entries(listingFilters(query)).every(([name, value]) =>
    isOrUnsaid(attributes[name as keyof Attributes], value),
  );
  const isAsked = query.types.includes(attributes.instanceType ?? '');
  return isAsked && matches && hasLicenseOf(attributes, query.platform);
}

export function spotDescriptions({ name }: Platform): string[] {
  return [name, `${name} (Amazon VPC)`];
}

export const PRICE_READS = {
  PriceList: read({
    action: 'pricing:GetProducts',
    of: 'On-Demand prices',
    why: 'What a fix costs, and which substitute is cheapest',
    cached: true,
    fields: 'text',
    select: (items, query: PriceQuery) => items.filter((item) => isListingFor(item, query)),
  }),
  SpotPriceHistory: read({
    action: 'ec2:DescribeSpotPriceHistory',
    of: 'Spot prices',
    why: 'The same, for a group that buys Spot Instances',
    cached: true,
    fields: {
      InstanceType: 'text',
      AvailabilityZone: 'text',
      ProductDescription: 'text',
      SpotPrice: 'numeral',
      Timestamp: 'time',
    } satisfies FieldsOf<ec2.SpotPrice>,
    select: (items, { types, platform }: PriceQuery) =>
      items.filter(
        ({ InstanceType = '', ProductDescription = '' }) =>
          types.includes(InstanceType) && spotDescriptions(platform).includes(ProductDescription),
      ),
  }),
  Vpcs: read({
    action: 'ec2:DescribeVpcs',
    of: "the VPC's tenancy",
    why: 'A VPC with dedicated tenancy has higher prices',
    cached: true,
    fields: { VpcId: 'text', InstanceTenancy: 'text' } satisfies FieldsOf<ec2.Vpc>,
    select: byId('VpcId'),
  }),
};
