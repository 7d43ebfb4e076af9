// Factories for the answers of the Pricing API and the Spot history. The prices are invented.
import { at, REGION } from './account.js';

/** One item of `PriceList`, with a reserved term beside the On-Demand one as in AWS's. */
export const listing = (instanceType, hourly, attributes = {}, currency = 'USD') => {
  const term = (price) => ({
    'SKU.TERM': { priceDimensions: { 'SKU.TERM.RATE': { unit: 'Hrs', pricePerUnit: { [currency]: String(price) } } } },
  });
  return JSON.stringify({
    product: {
      attributes: {
        instanceType,
        regionCode: REGION,
        operatingSystem: 'Linux',
        preInstalledSw: 'NA',
        tenancy: 'Shared',
        capacitystatus: 'Used',
        marketoption: 'OnDemand',
        licenseModel: 'No License required',
        operation: 'RunInstances',
        ...attributes,
      },
    },
    terms: { Reserved: term(0.001), OnDemand: term(hourly) },
  });
};

export const priceList = (hourly, attributes, currency) =>
  Object.entries(hourly).map(([type, price]) => listing(type, price, attributes, currency));

export const spotPrice = (InstanceType, AvailabilityZone, hourly, fields = {}) => ({
  InstanceType,
  AvailabilityZone,
  ProductDescription: 'Linux/UNIX',
  SpotPrice: String(hourly),
  Timestamp: at(-600),
  ...fields,
});
