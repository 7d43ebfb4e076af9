import type { Instant } from '../../core/model/time.js';

/** One stored item: a JSON text, the version of its format, and a token that changes with every write. */
export interface Row {
  key: string;
  format: number;
  revision: string;
  body: string;
  /** When the table may delete it. */
  expiresAt: Instant;
}

export interface Table {
  get(key: string): Promise<Row | undefined>;
  /** Writes only if the stored revision is still `replaces`, or there is no item. Says whether it wrote. */
  put(row: Row, replaces: string | undefined): Promise<boolean>;
  scan(): Promise<Row[]>;
}
