import pMap from 'p-map';
import { outputOf, tool } from '../support/tools.js';
import { readGroup } from './account.js';
import { differences, forEachTrial, snippetOf } from './fixes.js';

/** Runs commands in bash, with the real AWS CLI and jq on the PATH. */
export function paste(commands) {
  const env = { PATH: `${tool('clients/bin')}:${process.env.PATH}`, AWS_PAGER: '', AWS_MAX_ATTEMPTS: '1' };
  return outputOf('bash', ['-e', '-o', 'pipefail', '-c', commands], { env });
}

export async function followWithCli(trials) {
  const follow = async (trial) => {
    const { group, shape, snapshot } = trial;
    const before = await readGroup(group, shape);
    trial.snippet = snippetOf(trial, snapshot, 'cli');
    await paste(trial.snippet);
    trial.differs = differences(before, await readGroup(group, shape));
  };
  await pMap(trials, (trial) => forEachTrial([trial], follow), { concurrency: 2 });
}
