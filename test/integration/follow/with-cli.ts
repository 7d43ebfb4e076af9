import pMap from 'p-map';
import { outputOf, tool } from '../support/tools.js';
import { readGroup } from './account.js';
import { differences, forEachTrial, snippetOf } from './fixes.js';

/** Pastes each snippet into bash, with the real AWS CLI and jq on the PATH. */
export async function followWithCli(trials) {
  const env = { PATH: `${tool('clients/bin')}:${process.env.PATH}`, AWS_PAGER: '', AWS_MAX_ATTEMPTS: '1' };
  const follow = async (trial) => {
    const { group, shape, snapshot } = trial;
    const before = await readGroup(group, shape);
    trial.snippet = snippetOf(trial, snapshot, 'cli');
    await outputOf('bash', ['-e', '-o', 'pipefail', '-c', trial.snippet], { env });
    trial.differs = differences(before, await readGroup(group, shape));
  };
  await pMap(trials, (trial) => forEachTrial([trial], follow), { concurrency: 2 });
}
