import { CATALOGUE } from '../../core/causes/catalogue.js';
import type { Cause } from '../../core/causes/cause.js';
import { unknown } from '../../core/causes/unknown.js';
import { keywordsOf } from '../../core/diagnosis/keywords.js';
import { patternsOf, TIERS } from '../../core/diagnosis/recognise.js';
import { flat, HARD_BREAK } from './entries.js';
import { sieveOf } from './sieve.js';

/** A match of a pattern in an entry. */
export interface Hit {
  cause: Cause;
  /** 0 is the strongest: the tiers of the catalogue, and then the signs of a failed launch. */
  rank: number;
  pattern: RegExp;
  start: number;
  end: number;
}

/** Auto Scaling ends the reason for a failed launch with one of these sentences. */
export const CLOSER =
  /(?:Launching EC2 instance|(?:Validating|Updating) load balancer configuration|Placing Spot instance request) failed\.?/i;

/** Signs that a launch failed, whatever the reason. Each ends where the reason begins, or with the closing sentence. */
const FAILED_LAUNCH = [
  CLOSER,
  // The look back comes last, or it would run at every character.
  /Status Reason: (?=\S)(?<=Launching a new EC2 instance[^"]{0,60}Status Reason: )/,
  /scaling activity \([^)]{1,40}\): (?:Failed|Cancelled): /i,
  /AsgInstanceLaunchFailures(?:: |["',]{1,2} "?[mM]essage"?: "?)/,
  /Could not launch (?=(?:On-Demand|Spot) Instances)/,
];

/** Every pattern that a log is searched for. */
export const SEARCHES = [
  ...CATALOGUE.flatMap((cause) =>
    TIERS.flatMap((tier, rank) => patternsOf(cause, tier).map((pattern) => ({ cause, rank, pattern }))),
  ),
  ...FAILED_LAUNCH.map((pattern) => ({ cause: unknown, rank: TIERS.length, pattern })),
];

const sieve = sieveOf(SEARCHES, ({ pattern }) => keywordsOf(pattern));

/** A long entry is searched in windows, which overlap by more than a message's length. */
const WINDOW = 8000;
const OVERLAP = 1000;

interface Compiled {
  global: RegExp;
  isAnchored: boolean;
}

const compiled = new Map<RegExp, Compiled>();

function compile(pattern: RegExp): Compiled {
  const global = new RegExp(pattern, `${pattern.flags}gm`);
  const result = { global, isAnchored: /(?<![[\\])[$^]/.test(pattern.source) };
  compiled.set(pattern, result);
  return result;
}

/** A pattern that looks for the start or the end of a message finds them at those of a line. */
function matchesOf(pattern: RegExp, lines: string, oneLine: string): RegExpExecArray[] {
  const { global, isAnchored } = compiled.get(pattern) ?? compile(pattern);
  const matches: RegExpExecArray[] = [];
  for (const text of isAnchored ? [oneLine, lines] : [oneLine]) {
    // matchAll copies its pattern on each call, which takes longer than the search of a short entry.
    for (let match = global.exec(text); match; match = global.exec(text)) {
      matches.push(match);
      global.lastIndex = Math.max(global.lastIndex, match.index + 1);
    }
  }
  return matches;
}

/** Every match of every cause in an entry's text, in the order of the text. */
export function* hitsIn(text: string): Generator<Hit> {
  for (let own = 0; own < text.length; own += WINDOW) {
    const from = Math.max(0, own - OVERLAP);
    const lines = text.slice(from, own + WINDOW + OVERLAP).replaceAll(HARD_BREAK, '\n');
    const oneLine = flat(lines);
    const hits: Hit[] = [];
    for (const { cause, rank, pattern } of sieve(oneLine)) {
      for (const match of matchesOf(pattern, lines, oneLine)) {
        const start = from + match.index;
        if (start >= own && start < own + WINDOW)
          hits.push({ cause, rank, pattern, start, end: start + match[0].length });
      }
    }
    yield* hits.sort((a, b) => a.start - b.start || b.end - a.end);
  }
}
