import { SECOND } from '../../core/model/time.js';
import { invoke } from './loopback-aws.js';
import type { Cost } from './processes.js';
import type { Row } from './row.js';
import { STORM_SECONDS, startStorm } from './run-storm.js';
import { interleave } from './sample.js';
import { tenfoldRows } from './tenfold.js';

const GROUPS = 500;
const MEMORY = 256;
/** Lambda keeps a process between sweeps, and its heap grows. */
const SWEEPS = 10;
/** The shortage has just been told, and no sweep has sent the digest yet. */
const TOLD_SECONDS = 360;

/** Sweeps at their heaviest: every group is short, in an open incident and due a look, and most have mail to fold. */
async function sweeping(groups: number): Promise<() => Promise<Cost>> {
  const storm = startStorm(groups, groups, Date.now() - 2 * STORM_SECONDS * SECOND);
  await storm.runUntil(TOLD_SECONDS);
  const rows = await storm.stack.services.table.scan();
  return async () => {
    const { calls, ...cost } = await invoke({
      lambda: 'sweep',
      memory: MEMORY,
      event: {},
      times: SWEEPS,
      answers: storm.answers,
      rows,
    });
    const queued = calls.flatMap(({ action, fields }) => (action === 'SendMessageBatch' ? fields.Entries : [])).length;
    if (queued !== groups * SWEEPS) throw new Error(`${SWEEPS} sweeps of ${groups} groups queued ${queued} looks.`);
    if (!calls.some(({ action }) => action === 'Publish')) throw new Error('The sweeps sent no digest.');
    return cost;
  };
}

export async function manyGroups(): Promise<Row[]> {
  const [large, small] = await interleave(3, await sweeping(GROUPS), await sweeping(GROUPS / 10));
  return [
    ...tenfoldRows(`Sweeping ${GROUPS} groups, over ${GROUPS / 10}`, [large, small]),
    {
      what: `Sweeping ${GROUPS} groups: peak resident memory`,
      figure: Math.ceil(Math.max(...large.map(({ megabytes }) => megabytes))),
      unit: ' MB',
      target: ['at most', MEMORY],
      detail: `the highest of ${large.length} processes, each of ${SWEEPS} sweeps`,
    },
  ];
}
