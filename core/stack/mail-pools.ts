import { type Config, FALLBACK_AUDIENCE } from './config.js';

// Audiences that share an address share one mail limit, since it is the address that SNS suspends.

/** For each audience's addresses, the position of the first audience that it is linked to, directly or through others. */
export function mailPoolsOf(audiences: readonly (readonly string[])[]): number[] {
  let pools = audiences.map((_addresses, i) => i);
  const firstListed = new Map<string, number>();
  for (const [i, addresses] of audiences.entries()) {
    for (const address of addresses.map((one) => one.toLowerCase())) {
      const other = firstListed.get(address) ?? i;
      firstListed.set(address, other);
      const linked = [pools[i] ?? i, pools[other] ?? other];
      pools = pools.map((pool) => (linked.includes(pool) ? Math.min(...linked) : pool));
    }
  }
  return pools;
}

/** The audience whose limit this one counts against. */
export function poolOf(config: Pick<Config, 'owners' | 'mailPools'>, audience = FALLBACK_AUDIENCE): string {
  const audiences = [FALLBACK_AUDIENCE, ...config.owners];
  const first = config.mailPools?.[audiences.indexOf(audience)];
  return (first === undefined ? undefined : audiences[first]) ?? audience;
}
