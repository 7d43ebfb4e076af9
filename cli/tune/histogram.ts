import { groupBy } from '../../core/model/lists.js';

const WIDTHS = [5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600];
const MOST_ROWS = 8;
const LONGEST_BAR = 30;

/** Rows of equal, round spans of seconds. An empty row stays, so that a gap shows. */
export function histogram(seconds: readonly number[]): string[] {
  if (seconds.length === 0) return [];
  const [min, max] = [Math.min(...seconds), Math.max(...seconds)];
  const rowsAt = (width: number): number => Math.floor(max / width) - Math.floor(min / width) + 1;
  const width = WIDTHS.find((one) => rowsAt(one) <= MOST_ROWS) ?? Math.ceil(max / (MOST_ROWS - 1) / 3600) * 3600;
  const spans = groupBy(seconds, (one) => Math.floor(one / width));
  const rows = Array.from({ length: rowsAt(width) }, (_, i) => {
    const span = Math.floor(min / width) + i;
    return { label: `${span * width}-${(span + 1) * width - 1} s`, count: spans.get(span)?.length ?? 0 };
  });
  const scale = Math.min(1, LONGEST_BAR / Math.max(...rows.map(({ count }) => count)));
  const labelWidth = rows.at(-1)?.label.length ?? 0;
  return rows.map(({ label, count }) =>
    `${label.padStart(labelWidth)} | ${count > 0 ? `${'#'.repeat(Math.ceil(count * scale))} ${count}` : ''}`.trimEnd(),
  );
}
