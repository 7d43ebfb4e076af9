import { MESSAGES } from './account.js';
import { CLI, timed } from './processes.js';
import type { Row } from './row.js';
import { interleave, ratioOf } from './sample.js';

async function explain(): Promise<number> {
  const launch = { prints: 'placement-group-type-unsupported' };
  return (await timed([process.execPath, CLI, 'explain', MESSAGES.placement], launch)).milliseconds;
}

async function bareNode(): Promise<number> {
  return (await timed([process.execPath, '-e', '0'])).milliseconds;
}

export async function explainMessage(): Promise<Row[]> {
  const ratio = ratioOf(await interleave(41, explain, bareNode), 'ms');
  return [{ what: 'explain on one message, over node -e 0', ...ratio, target: ['at most', 5] }];
}
