import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { ACCOUNT, instanceId } from './account.js';
import { queryError, queryResult } from './fake-aws.js';

/** A server on 127.0.0.1 for one test. */
export async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}` };
}

/** Sets variables for the SDK, and gives them as the options of `cli`. */
export function withEnv(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  return { env };
}

export function xml(value, item = 'member') {
  if (Array.isArray(value)) return value.map((one) => `<${item}>${xml(one, item)}</${item}>`).join('');
  if (typeof value !== 'object') return String(value);
  return Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([name, inner]) => `<${name}>${xml(inner, item)}</${name}>`)
    .join('');
}

export const result = (action, value) => queryResult(action, xml(value));
export const ec2Result = (action, value) => `<${action}Response>${xml(value, 'item')}</${action}Response>`;

export const targets = (...states) => ({
  TargetHealthDescriptions: states.map((State, i) => ({
    Target: { Id: instanceId(i + 1) },
    TargetHealth: typeof State === 'string' ? { State } : State,
  })),
});

const ALWAYS = {
  GetCallerIdentity: { Account: ACCOUNT },
  DescribeAutoScalingGroups: {},
  DescribeScalingActivities: {},
  DescribeInstanceRefreshes: {},
  DescribeLifecycleHooks: {},
};

/**
 * AWS on loopback. By its action, an answer is a result, a body, `{ status, body }`, or a function of the call that
 * gives one of them or writes its own. `*` answers every action. What has no answer is denied.
 */
export async function serveAws(answers = {}) {
  const calls = [];
  const served = await listen(async (request, response) => {
    const input = Object.fromEntries(new URLSearchParams(Buffer.concat(await request.toArray()).toString()));
    const [, key, region] = /Credential=(\w+)\/\d+\/([\w-]+)/.exec(request.headers.authorization) ?? [];
    const action = input.Action ?? request.url.split(/[/?]/).at(-1);
    calls.push({ action, input, key, region });
    const answer = answers[action] ?? answers['*'] ?? ALWAYS[action] ?? queryError('AccessDenied', 403);
    const given = typeof answer === 'function' ? answer({ action, input, region, response }) : answer;
    if (given === undefined) return;
    const body = typeof given === 'string' ? given : (given.body ?? result(action, given));
    response.writeHead(given.status ?? 200).end(body);
  });
  withEnv({ AWS_ENDPOINT_URL: served.url, AWS_REGION: 'eu-west-1' });
  return { ...served, calls };
}
