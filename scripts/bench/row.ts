/** One measured figure, and the target that it must hold. */
export interface Row {
  what: string;
  figure: number;
  /** Follows the figure and the target, with its own space if it needs one. */
  unit: string;
  /** Unset for a figure that is only reported. */
  target?: ['at most' | 'at least' | 'under', number];
  /** The readings behind the figure. */
  detail: string;
}

/** What a measurement is given. */
export interface Bench {
  /** An empty folder for its files. */
  folder: string;
}

export type Measurement = (bench: Bench) => Promise<Row[]>;

export function isMet({ figure, target }: Row): boolean {
  if (!target) return true;
  const [bound, limit] = target;
  return bound === 'at least' ? figure >= limit : bound === 'under' ? figure < limit : figure <= limit;
}

export function rowText(row: Row): string {
  const { what, figure, unit, target, detail } = row;
  const shown = Number.isInteger(figure) ? String(figure) : figure.toFixed(2);
  const verdict = target ? `${`${target.join(' ')}${unit}`.padEnd(18)}${isMet(row) ? 'met' : 'MISSED'}` : '';
  return `${what.padEnd(56)}${`${shown}${unit}`.padEnd(12)}${verdict}\n    ${detail}`;
}
