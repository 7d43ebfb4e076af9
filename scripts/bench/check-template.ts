import { cfnLint } from '../tools.js';
import { CLI, timed } from './processes.js';
import type { Row } from './row.js';
import { interleave, ratioOf } from './sample.js';

const TEMPLATE = 'scripts/bench/template.yaml';

/** The template has a fault, so that `check` also searches for a substitute type and rechecks its fixes. */
async function check(): Promise<number> {
  const launch = { exit: 1, prints: 'placement-group-type-unsupported' };
  return (await timed([process.execPath, CLI, 'check', TEMPLATE], launch)).milliseconds;
}

export async function checkTemplate(): Promise<Row[]> {
  const command = [...cfnLint(), TEMPLATE];
  const lint = async (): Promise<number> => (await timed(command)).milliseconds;
  const ratio = ratioOf(await interleave(21, lint, check), 'ms');
  return [{ what: 'cfn-lint, over check on one template', ...ratio, target: ['at least', 8] }];
}
