import type { Currency, Market } from '../model/prices.js';
import type { Range } from './monthly-cost.js';

export interface Comparison {
  currency: Currency;
  before: Range;
  after: Range;
  /** The desired capacity after the fix. */
  units: number;
  weighted: boolean;
  markets: Market[];
}

const SIGNS: Record<Currency, string> = { USD: '$', CNY: 'CNY ' };

function money(amount: number, currency: Currency): string {
  return SIGNS[currency] + (amount < 10 ? amount.toFixed(2) : Math.round(amount).toLocaleString('en-US'));
}

function rangeText({ low, high }: Range, currency: Currency): string {
  const [from, to] = [money(low, currency), money(high, currency)];
  return from === to ? to : `${from} to ${to}`;
}

function againstNow({ before, after, currency }: Comparison): string {
  const old = rangeText(before, currency);
  if (old === rangeText(after, currency)) return 'the same as now';
  if (after.low > before.high) return `up from ${old}`;
  return after.high < before.low ? `down from ${old}` : `against ${old} now`;
}

function buyer({ units, weighted }: Comparison): string {
  const what = weighted ? 'capacity unit' : 'instance';
  return units > 1 ? `The ${units} ${what}s cost` : `One ${what} costs`;
}

function basis({ markets }: Comparison): string {
  if (!markets.includes('spot')) return 'list prices';
  return markets.includes('on-demand') ? "list prices and today's Spot prices" : "today's Spot prices";
}

/** "The 4 instances cost about $225 a month, up from $34 (list prices)." */
export function costSentence(comparison: Comparison): string {
  const amount = rangeText(comparison.after, comparison.currency);
  return `${buyer(comparison)} about ${amount} a month, ${againstNow(comparison)} (${basis(comparison)}).`;
}
