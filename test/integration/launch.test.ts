import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { QUICK_COMMANDS } from '../../cli/quick-bundles.js';
import { PLACEMENT } from '../support/stack.js';
import { runProgram } from './support/tools.js';

const TEMPLATE = 'test/fixtures/render-farm.yaml';

/** A copy of the built CLI that has never run. */
async function freshCli() {
  const folder = await mkdtemp(join(tmpdir(), 'launch-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await cp('dist/cli', folder, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  return {
    run: (file, args) => runProgram(process.execPath, [join(folder, file), ...args]),
    caches: async () =>
      (await readdir(folder)).filter((name) => name.includes('.cache')).map((name) => join(folder, name)),
  };
}

it.each([
  [0, ['explain', PLACEMENT]],
  [2, ['explain', 'kms-key-inacessible']],
  [1, ['check', TEMPLATE]],
  [1, ['check', TEMPLATE, '--format', 'sarif']],
  [1, ['check', TEMPLATE, '--from=events/20-lasting-shortage']],
  [2, ['check', 'package.json']],
  [2, ['check', TEMPLATE, '--ignore', 'ami-not-fond']],
])('exits %i as the whole program does, on the first run and the second: %j', async (exit, args) => {
  const { run } = await freshCli();
  const whole = await run('program.mjs', args);
  expect(whole.exit).toBe(exit);
  expect(await run('main.js', args)).toEqual(whole);
  expect(await run('main.js', args)).toEqual(whole);
});

it('keeps nothing of the input in the cache, and replaces a cache that V8 refuses', async () => {
  const { run, caches } = await freshCli();
  const first = await run('main.js', ['check', TEMPLATE]);
  const [cache, ...others] = await caches();
  expect(others).toEqual([]);
  expect(await readFile(cache, 'latin1')).not.toMatch(/sw0rdfish|render-farm/);

  await writeFile(cache, 'from another build');
  expect(await run('main.js', ['check', TEMPLATE])).toEqual(first);
  expect((await readFile(cache)).length).toBeGreaterThan(100_000);
});

it.each(QUICK_COMMANDS)('bundles %s with no AWS client', async (command) => {
  expect(await readFile(`dist/cli/${command}.js`, 'utf8')).not.toContain('AWS4-HMAC-SHA256');
});
