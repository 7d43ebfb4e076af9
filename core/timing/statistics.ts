/** Durations in seconds. */
export interface Summary {
  count: number;
  median: number;
  p95: number;
  max: number;
}

/** With fewer samples than this, the slowest one says too little about the next. */
export const ENOUGH_SAMPLES = 10;
const WIDEST_MARGIN = 2.75;

/** Percentiles are by nearest rank, so each figure is a time that was really seen. */
export function summarise(seconds: readonly number[]): Summary | undefined {
  const sorted = seconds.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return sorted.length === 0 ? undefined : { count: sorted.length, median: at(0.5), p95: at(0.95), max: at(1) };
}

/**
 * A time that the next sample is unlikely to pass. The slowest of n is beaten once in n + 1 tries, so it gets a
 * margin: a wide one when the samples are few, or when the slow ones lie far above the median.
 */
export function upperBound({ count, median, p95, max }: Summary): number {
  return max * Math.min(WIDEST_MARGIN, Math.max(1.25 + 15 / count, p95 / Math.max(median, 1)));
}

/** Up to a whole minute, or to half a minute when short. */
export function roundUp(seconds: number): number {
  const step = seconds <= 120 ? 30 : 60;
  return Math.ceil(seconds / step) * step;
}

export function summaryText({ median, p95, max }: Summary): string {
  return `median ${median} s, p95 ${p95} s, slowest ${max} s`;
}
