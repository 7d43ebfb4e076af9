import { printable } from '../../core/text/quote.js';
import { clipped } from '../../core/text/words.js';
import type { Io } from '../io.js';

export interface Progress {
  /** A terminal shows every line in one place. A log gets a line only when `news` differs from the last. */
  show(line: string, news: unknown): void;
  end(): void;
}

const CLEAR_LINE = '\r\u001b[K';

/** Progress goes to standard error, so that the result can be piped. */
export function progressOn({ stderr, env }: Io): Progress {
  const live = stderr.isTTY && !env.CI && env.TERM !== 'dumb';
  let last: unknown;
  return {
    show(line, news) {
      if (live) stderr.write(CLEAR_LINE + clipped(printable(line), (stderr.columns || 80) - 1));
      else if (news !== last) stderr.write(`${printable(line)}\n`);
      last = news;
    },
    end() {
      if (live) stderr.write(CLEAR_LINE);
    },
  };
}
