// Tries the wait calculator on invented launch histories, and prints the table in docs/tuning.md.
import { pathToFileURL } from 'node:url';
import { known } from '../core/model/fact.js';
import { type Activity, emptyGroup } from '../core/model/group.js';
import { emptySnapshot, type Snapshot } from '../core/model/snapshot.js';
import { DAY, HOUR, SECOND } from '../core/model/time.js';
import { capacityWait, TERRAFORM_DEFAULT_WAIT } from '../core/timing/deploy-waits.js';
import { launchHistory, stallAfter } from '../core/timing/launch-history.js';
import { summarise } from '../core/timing/statistics.js';

type Random = () => number;

const SEED = 1;
const HISTORIES = 2000;
const LAUNCHES_AFTER = 100;
const SAMPLE_SIZES = [10, 20, 40, 100];
/** From the start of the deploy's wait to the start of the launch. */
const LEAD_TIME = 15;
const NOW = 365 * DAY;

/** Park and Miller's generator. It never gives 0 or 1. */
function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function logNormal(random: Random, median: number, sigma: number): number {
  return median * Math.exp(sigma * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()));
}

const SHAPES: Record<string, (random: Random) => number> = {
  'Baked image': (random) => logNormal(random, 40, 0.15),
  'Install at boot': (random) => logNormal(random, 180, 0.35),
  'Slow and steady': (random) => 600 + 180 * random(),
  'Wide spread': (random) => logNormal(random, 300, 0.6),
  'Two speeds': (random) => logNormal(random, random() < 0.2 ? 400 : 120, 0.15),
  'Heavy tail': (random) => 120 / random() ** (1 / 3),
  'Rare slow launch': (random) => logNormal(random, random() < 0.03 ? 480 : 120, 0.15),
};

/** Shares are of all launches, from 0 to 1. Times are medians over the histories, in seconds. */
export interface Outcome {
  shape: string;
  samples: number;
  outlastsWait: number;
  outlastsFixed: number;
  wait: number;
  stallAfter: number;
  falseStalls: number;
}

function groupWith(seconds: readonly number[]): Snapshot {
  const activities = seconds.map((taken, i): Activity => {
    const startedAt = NOW - DAY - i * HOUR;
    const endedAt = startedAt + taken * SECOND;
    return { id: String(i), kind: 'launch', status: 'Successful', description: '', cause: '', startedAt, endedAt };
  });
  const facts = { group: known(emptyGroup('simulated')), hooks: known([]), activities: known(activities) };
  return { ...emptySnapshot('account', {}, 'terraform'), ...facts };
}

function tryShape(shape: string, samples: number, draw: () => number): Outcome {
  const trials = Array.from({ length: HISTORIES }, () => {
    const snapshot = groupWith(Array.from({ length: samples }, draw));
    const history = launchHistory(snapshot, NOW);
    const wait = capacityWait(snapshot, history, NOW).recommended ?? 0;
    return { wait, stall: stallAfter(history), next: Array.from({ length: LAUNCHES_AFTER }, draw) };
  });
  const shareOver = (limit: (trial: (typeof trials)[number]) => number): number =>
    trials.reduce((sum, trial) => sum + trial.next.filter((taken) => taken > limit(trial)).length, 0) /
    (HISTORIES * LAUNCHES_AFTER);
  return {
    shape,
    samples,
    outlastsWait: shareOver(({ wait }) => wait - LEAD_TIME),
    outlastsFixed: shareOver(() => TERRAFORM_DEFAULT_WAIT - LEAD_TIME),
    wait: summarise(trials.map(({ wait }) => wait))?.median ?? 0,
    stallAfter: Math.round(summarise(trials.map(({ stall }) => stall))?.median ?? 0),
    falseStalls: shareOver(({ stall }) => stall),
  };
}

export function simulate(): Outcome[] {
  const random = seeded(SEED);
  return Object.entries(SHAPES).flatMap(([shape, next]) =>
    SAMPLE_SIZES.map((samples) => tryShape(shape, samples, () => next(random))),
  );
}

export function outcomeTable(outcomes: readonly Outcome[]): string {
  const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
  const heads = [
    'Launch times',
    'Samples',
    'Outlast the recommended wait',
    'Outlast 600 s',
    'Wait on a fault',
    'Stall told after',
    'False stalls',
  ];
  const rows = outcomes.map((one) => [
    one.shape,
    one.samples,
    percent(one.outlastsWait),
    percent(one.outlastsFixed),
    `${one.wait} s`,
    `${one.stallAfter} s`,
    percent(one.falseStalls),
  ]);
  return [heads, heads.map((_, i) => (i === 0 ? '---' : '--:')), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href)
  process.stdout.write(`${outcomeTable(simulate())}\n`);
