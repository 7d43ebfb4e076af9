import type { Row } from '../row.js';
import { type Reception, rateLimit } from './calls.js';
import { type Outcome, type Overload, simulate } from './simulate.js';

const STORM = { groups: 500, minutes: 90, unrelatedAt: 30 };
/** The sweep's own limit and two minutes of events. The storm sends 45,000. */
const MOST_QUEUED = 2000;

/** It is back for the last ten minutes, to show that what was held goes out. */
function outage(minute: number): Reception {
  if (minute < 25) return 'refuses';
  return minute < 80 ? 'hangs' : 'answers';
}

const RUNS: Record<string, Overload['trouble']> = {
  '5 calls a second': () => ({ read: rateLimit(5) }),
  'Reads of images hang': () => ({ read: (key) => (key === 'Images' ? 'hangs' : 'answers') }),
  'Bus and chat are down': (minute) => ({ bus: () => outage(minute()), chat: () => outage(minute()) }),
};

function rowsOf(run: string, outcome: Outcome): Row[] {
  const { traffic, namedAfter, failures } = outcome;
  const row = (what: string, figure: number, unit: string, most: number, detail: string): Row => ({
    what: `${run}: ${what}`,
    figure,
    unit,
    target: ['at most', most],
    detail,
  });
  const skipped = traffic.metrics.filter((metric) => metric === 'late').length;
  return [
    row('last group named', Math.max(...namedAfter) / 60, ' min', 15, `${traffic.mails.length} mails in all`),
    row(
      'unrelated group told',
      Math.ceil(outcome.unrelatedAfter),
      ' s',
      120,
      `it fails at minute ${STORM.unrelatedAt}`,
    ),
    row('timeouts', outcome.timeouts, '', 0, `the longest invocation took ${Math.ceil(outcome.longestSeconds)} s`),
    row(
      'dead letters',
      outcome.deadLetters,
      '',
      0,
      `${failures.messages} messages and ${failures.sweeps} sweeps failed`,
    ),
    row('deepest queue', outcome.deepestQueue, '', MOST_QUEUED, `${skipped} looks were skipped or put off`),
    row('groups with no event', outcome.unheard, '', 0, `${traffic.events.length} events reached the bus`),
  ];
}

/** The clock and the random numbers are simulated, so one run of each is exact. */
export async function overload(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [run, trouble] of Object.entries(RUNS)) rows.push(...rowsOf(run, await simulate({ ...STORM, trouble })));
  return rows;
}
