/** What EC2 bills an image as. Each service has its own words for that. */
export interface Platform {
  /** An image's `UsageOperation`, and the price list's `operation`. */
  operation: string;
  /** An image's `PlatformDetails`. */
  name: string;
  operatingSystem: string;
  preInstalledSw: string;
  /** Whether the Spot history lists it, under the same name. */
  spot: boolean;
}

function platform(code: string, name: string, operatingSystem: string, sql?: string): Platform {
  const operation = code ? `RunInstances:${code}` : 'RunInstances';
  const spot = sql === undefined && operatingSystem !== 'Ubuntu Pro';
  return { operation, name, operatingSystem, preInstalledSw: sql ?? 'NA', spot };
}

/** Any other platform, such as one with your own license, has no price. */
export const PLATFORMS: readonly Platform[] = [
  platform('', 'Linux/UNIX', 'Linux'),
  platform('0002', 'Windows', 'Windows'),
  platform('0010', 'Red Hat Enterprise Linux', 'RHEL'),
  platform('000g', 'SUSE Linux', 'SUSE'),
  platform('0g00', 'Ubuntu Pro', 'Ubuntu Pro'),
  platform('0006', 'Windows with SQL Server Standard', 'Windows', 'SQL Std'),
  platform('0102', 'Windows with SQL Server Enterprise', 'Windows', 'SQL Ent'),
  platform('0202', 'Windows with SQL Server Web', 'Windows', 'SQL Web'),
  platform('0004', 'SQL Server Standard', 'Linux', 'SQL Std'),
  platform('0100', 'SQL Server Enterprise', 'Linux', 'SQL Ent'),
  platform('0200', 'SQL Server Web', 'Linux', 'SQL Web'),
];

export type Market = 'on-demand' | 'spot';

/** What has a price in a Region: a type, and how it is bought. */
export interface Product {
  type: string;
  market: Market;
  platform: Platform;
  tenancy: 'Shared' | 'Dedicated';
}

export interface Price extends Product {
  /** Only a Spot price has one. */
  zone?: string;
  /** In the Region's currency. */
  hourly: number;
}

/** Equal for products that differ only in their type. */
export function termsOf({ market, platform, tenancy }: Product): string {
  return `${market} ${platform.operation} ${tenancy}`;
}

export type Currency = 'USD' | 'CNY';

/** Undefined in the isolated and sovereign partitions. */
export function currencyOf(region: string): Currency | undefined {
  if (region.startsWith('cn-')) return 'CNY';
  return /^[a-z]{2}-(?:gov-)?[a-z]+-\d+$/.test(region) ? 'USD' : undefined;
}
