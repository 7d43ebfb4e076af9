import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type Answers, embeddedAccount } from '../../account/saved.js';
import { CONFIG_VARIABLE } from '../../core/stack/config.js';
import type { Row as StoredRow } from '../../functions/aws/table.js';
import { lambdaNode } from '../tools.js';
import { HOME } from './account.js';
import { type Cost, costOf } from './processes.js';
import { wireOutlets } from './wire-outlets.js';
import { type Answer, type Fields, wireReads } from './wire-reads.js';

export interface Call {
  action: string;
  fields: Fields;
  /** Milliseconds after the process was started. */
  answeredAt: number;
  /** One more than the deepest call that had been answered when this one arrived. */
  depth: number;
}

export interface Invocation {
  lambda: 'examine' | 'sweep';
  /** The function's memory setting, in MB. */
  memory: number;
  event: object;
  /** How many times one process gets the event. */
  times?: number;
  answers: Answers;
  /** What the table holds at the start. */
  rows?: StoredRow[];
  /** Milliseconds added to each call. */
  delay?: number;
}

async function readRequest(request: IncomingMessage): Promise<Pick<Call, 'action' | 'fields'>> {
  const body = await text(request);
  const target = request.headers['x-amz-target']?.toString();
  const fields: Fields = target ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
  return { action: target?.split('.').at(-1) ?? fields.Action ?? '', fields };
}

/** Lambda's start script sizes the heap by the function's memory: a tenth for new objects, in two halves. */
function heapFlags(memory: number): string[] {
  const young = Math.floor(memory / 10);
  return [`--max-semi-space-size=${Math.floor(young / 2)}`, `--max-old-space-size=${memory - young}`];
}

function lambdaEnvironment(endpoint: string): Record<string, string> {
  const topicArn = `arn:aws:sns:${HOME.region}:${HOME.account}:bench`;
  const config = {
    ...HOME,
    stack: 'bench',
    tableName: 'bench',
    queueUrl: `${endpoint}/q`,
    topicArn,
    eventBus: 'default',
  };
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: HOME.region,
    AWS_ACCESS_KEY_ID: 'bench',
    AWS_SECRET_ACCESS_KEY: 'bench',
    [CONFIG_VARIABLE]: JSON.stringify(config),
  };
}

/** Runs a built Lambda bundle in a fresh process, with its real SDK clients talking to a server on 127.0.0.1. */
export async function invoke(invocation: Invocation): Promise<Cost & { calls: Call[] }> {
  const { lambda, memory, event, times = 1, answers, rows = [], delay = 0 } = invocation;
  const node = lambdaNode();
  const served: Record<string, Answer> = { ...wireReads(embeddedAccount(() => answers)), ...wireOutlets(rows) };
  const calls: Call[] = [];
  const unanswered: string[] = [];
  let deepest = 0;
  const server = createServer(async (request, response) => {
    const depth = deepest + 1;
    const { action, fields } = await readRequest(request);
    const body = await served[action]?.(fields).catch(() => undefined);
    if (body === undefined) unanswered.push(action);
    if (delay > 0) await sleep(delay);
    deepest = Math.max(deepest, depth);
    calls.push({ action, fields, depth, answeredAt: performance.now() - start });
    response.writeHead(body === undefined ? 400 : 200).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = lambdaEnvironment(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const bundle = pathToFileURL(`dist/lambda/${lambda}/index.mjs`).href;
  const args = [
    ...heapFlags(memory),
    'scripts/bench/children/invoke.mjs',
    bundle,
    JSON.stringify(event),
    String(times),
  ];
  const start = performance.now();
  const cost = await costOf(node, args, { env }).finally(() => server.close());
  // The handlers carry on after a failed read, and would look quicker for it.
  if (unanswered.length > 0) throw new Error(`The loopback server has no answer to ${unanswered[0]}.`);
  return { ...cost, calls };
}
