import { REACH } from './bounds.js';
import type { Sink } from './entries.js';
import { hitsIn } from './hits.js';

/** In characters. A longer line is read in pieces. */
export const LONGEST_LINE = 128_000;

/** Where a piece of a long line ends: between two items of JSON, or else away from any message. */
function cutOf(line: string): number {
  const half = LONGEST_LINE / 2;
  const tail = line.slice(half, LONGEST_LINE);
  const item = tail.lastIndexOf('},');
  if (item >= 0) return half + item + 2;
  for (let at = half - REACH; at > half - 20 * REACH; at -= 2 * REACH) {
    const [hit] = hitsIn(tail.slice(at - REACH, at + REACH));
    if (!hit) return half + at;
  }
  return half + tail.lastIndexOf('. ') + 1;
}

/** Passes on whole lines, wherever the text was cut. They end in LF, CRLF, or the CR of a progress bar. */
export function splitLines(next: Sink): Sink {
  let open = '';
  let afterReturn = false;
  const withoutPieces = (line: string): string => {
    let rest = line;
    while (rest.length > LONGEST_LINE) {
      const cut = cutOf(rest);
      next.write(rest.slice(0, cut));
      rest = rest.slice(cut);
    }
    return rest;
  };
  const write = (text: string): void => {
    const lineEnd = /[\r\n]/g;
    let from = 0;
    while (lineEnd.test(text)) {
      const line = open + text.slice(from, lineEnd.lastIndex - 1);
      if (line !== '' || !afterReturn) next.write(withoutPieces(line));
      afterReturn = text[lineEnd.lastIndex - 1] === '\r';
      from = lineEnd.lastIndex;
      open = '';
    }
    open = withoutPieces(open + text.slice(from));
  };
  const end = (): void => {
    next.write(open);
    next.end();
  };
  return { write, end };
}
