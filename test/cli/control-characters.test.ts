import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { answers, failed } from '../support/account.js';
import { cli, cliJson, folderWith } from '../support/cli.js';

const CONTROLS = '\u0000\u0007\u001b[2J\r\u009b\u202e';
const PROSE = /^(Description|StatusMessage|StatusReason|Cause|About|Reason)$/;

/** A sample scenario in which these texts end in control characters. */
function tainted(folder, isTainted) {
  const taint = (key, value) => (typeof value === 'string' && isTainted(key, value) ? value + CONTROLS : value);
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.json'));
  return folderWith(
    Object.fromEntries(files.map((name) => [name, JSON.parse(readFileSync(join(folder, name), 'utf8'), taint)])),
  );
}

it("a control character in an activity's Description does not reach the note", async () => {
  const said = "The key pair 'ops' does not exist. Launching EC2 instance failed.";
  const Description = `Launching a new EC2 instance.  Status Reason: ${said.replace('pair', 'pa\0ir')}\u001b`;
  const from = folderWith({
    'account.json': answers({ Activities: [failed(said, 0, { Description })], LaunchTemplateVersions: undefined }),
  });
  const { notes } = await cliJson(['diagnose', 'shop', '--from', from]);
  expect(notes).toMatchObject([{ cause: 'key-pair-not-found', awsSaid: said }]);
});

const scenarios = readdirSync('events').filter((name) => /^\d/.test(name));

it.each(scenarios)('no control character of %s reaches the terminal', async (name) => {
  const folder = join('events', name);
  const group = JSON.parse((await cli(['diagnose', '--from', folder, '--format', 'json'])).stdout).groups[0]?.group;
  const variants = [
    [group, (key) => PROSE.test(key)],
    [group + CONTROLS, (key, value) => value === group || /(Name|Id|Zone)$/.test(key)],
  ];
  for (const [named = 'none', isTainted] of variants) {
    const from = tainted(folder, isTainted);
    for (const args of [['diagnose'], ['diagnose', named], ['diagnose', named, '--format=json'], ['tune', named]]) {
      const { stdout, stderr } = await cli([...args, '--from', from]);
      expect((stdout + stderr).split('\n').filter((line) => /[\p{Cc}\p{Bidi_Control}]/u.test(line))).toEqual([]);
    }
  }
});
