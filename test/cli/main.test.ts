import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BUNDLE } from '../../scripts/bundle-options.js';
import { keywordDefinition } from '../../scripts/keywords.js';
import { answers, at, group, instances } from '../support/account.js';
import { cli, folderWith } from '../support/cli.js';
import { serveAws } from '../support/loopback-server.js';

const outdir = mkdtempSync(join(tmpdir(), 'asg-guardrail-'));
let outputs = {};
beforeAll(async () => {
  const options = { splitting: true, minify: false, define: keywordDefinition(), outExtension: { '.js': '.mjs' } };
  ({ outputs } = (await build({ ...BUNDLE, ...options, entryPoints: ['cli/main.ts'], outdir })).metafile);
});
afterAll(() => rmSync(outdir, { recursive: true }));

/** Runs a shell line in which `cli` is the real program. The reader of one of its outputs can go away first. */
async function shell(line, closed) {
  const child = spawn('sh', ['-c', line.replace('cli', `exec "${process.execPath}" ${outdir}/main.mjs`)]);
  if (closed) child[closed].destroy();
  const stderr = closed === 'stderr' ? [] : child.stderr.toArray();
  const [exit] = await once(child, 'exit');
  return { exit, stderr: (await stderr).join('') };
}

const SOUND = { AutoScalingGroups: [group({ Instances: instances(2) })] };
const saved = (keys) => folderWith({ 'account.json': { SavedAt: at(0), ...answers(keys) } });

describe.runIf(existsSync('/dev/full'))('the exit code', () => {
  it.each([
    ['a full standard output', 'cli diagnose >/dev/full', undefined, 2],
    ['both outputs full', 'cli diagnose >/dev/full 2>&1', undefined, 2],
    ['a full standard error', 'cli diagnose 2>/dev/full', undefined, 0],
    ['a closed standard error', 'cli diagnose', 'stderr', 0],
    ['a closed standard error and bad input', 'cli diagnose nobody', 'stderr', 2],
    ['a closed pipe', 'cli diagnose', 'stdout', 0],
  ])('with %s', async (_name, line, closed, exit) => {
    await serveAws({
      DescribeAutoScalingGroups: ({ input }) => (input['AutoScalingGroupNames.member.1'] ? {} : SOUND),
    });
    expect((await shell(line, closed)).exit).toBe(exit);
  });

  it('stays 1 for a fault when the pipe closes', async () => {
    expect((await shell(`cli diagnose --from ${saved({ Images: [] })}`, 'stdout')).exit).toBe(1);
  });

  it('is 2 when the disk fills in the middle of the report', async () => {
    const line = `ulimit -f 1; cli diagnose --format json --from ${saved({ Images: [] })} >${folderWith({})}/out`;
    expect(await shell(line)).toEqual({ exit: 2, stderr: expect.stringContaining('cannot write to standard output') });
  });

  it('is 2 when the disk fills during --save, which leaves no cut file', async () => {
    const folder = folderWith({});
    const { exit } = await shell(`ulimit -f 1; cli diagnose --from ${saved(SOUND)} --save ${folder}`);
    expect([exit, readdirSync(folder)]).toEqual([2, []]);
  });

  it('is 2, before any call, when --save cannot make its folder', { timeout: 20_000 }, async () => {
    const { calls } = await serveAws({ DescribeAutoScalingGroups: SOUND });
    const { exit, stderr } = await cli(['diagnose', 'shop', '--wait', '--save', '']);
    expect([exit, stderr, calls]).toEqual([2, expect.stringContaining('cannot save here'), []]);
  });

  it('comes at --timeout, although a call is still open', { timeout: 20_000 }, async () => {
    await serveAws({ '*': ({ response }) => void response.writeHead(200).write('<') });
    expect((await shell('cli diagnose shop --wait --timeout 0')).exit).toBe(2);
  });
});

it.each(['cli/main.ts', 'cli/explain/run.ts', 'cli/check/run.ts', 'cli/check/live.ts'])(
  '%s loads no SDK and no proxy agent',
  (entry) => {
    const loaded = new Set(Object.keys(outputs).filter((path) => outputs[path].entryPoint === entry));
    for (const path of loaded) {
      for (const one of outputs[path].imports)
        if (one.kind === 'import-statement' && !one.external) loaded.add(one.path);
    }
    const inputs = [...loaded].flatMap((path) => Object.keys(outputs[path].inputs));
    expect(inputs).toContain(entry);
    expect(inputs.filter((path) => /@aws-sdk|@smithy|proxy-agent/.test(path))).toEqual([]);
  },
);
