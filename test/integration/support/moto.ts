import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll } from 'vitest';
import { tool } from './tools.js';

export const MOTO_ACCOUNT = '123456789012';
export const MOTO_REGION = 'eu-west-1';

/** The server picks a free port, and says which once it listens. */
function endpointOf(server) {
  return new Promise((done, fail) => {
    let log = '';
    const read = (chunk) => {
      log += chunk;
      const endpoint = /Running on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
      if (!endpoint) return;
      server.stderr.off('data', read).resume();
      done(endpoint);
    };
    server.stderr.on('data', read);
    server.on('error', fail).on('exit', () => fail(new Error(`moto stopped before it listened:\n${log}`)));
  });
}

/**
 * Runs moto on loopback for one test file. From the first hook on, the environment points at it,
 * so SDK clients, the CLI and child processes reach it with no settings of their own.
 * `script` starts it in place of its own launcher.
 */
export function useMoto(script = tool('bin/moto_server')) {
  const moto = { endpoint: '' };
  let server: ChildProcess | undefined;
  beforeAll(async () => {
    server = spawn(tool('bin/python'), [script, '-H', '127.0.0.1', '-p', '0'], { stdio: ['ignore', 'ignore', 'pipe'] });
    moto.endpoint = await endpointOf(server);
    Object.assign(process.env, { AWS_ENDPOINT_URL: moto.endpoint, AWS_REGION: MOTO_REGION });
  });
  afterAll(async () => {
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  });
  return moto;
}
