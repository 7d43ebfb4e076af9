// Follows every kind of edit with the real tools, and compares each group before and after.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { writeAction } from '../../core/fixes/actions.js';
import { placeOf } from '../../core/model/change.js';
import { DIALECT_TABLE, DIALECTS, toolOf } from '../../core/model/dialect.js';
import { levelsOf, PLACES } from '../../core/model/setting-entry.js';
import { SETTINGS } from '../../core/model/settings.js';
import { emptySnapshot } from '../../core/model/snapshot.js';
import { createGroup, createShared } from './follow/account.js';
import { allCases, MISSPELT } from './follow/cases.js';
import { snapshotOf, textOf } from './follow/fixes.js';
import { followWithCdk } from './follow/with-cdk.js';
import { followWithCli } from './follow/with-cli.js';
import { followInTemplates, lint } from './follow/with-cloudformation.js';
import { followWithTerraform } from './follow/with-terraform.js';
import { useMoto } from './support/moto.js';
import { workspace } from './support/terraform.js';

useMoto('test/integration/follow/moto_server.py');
const folder = mkdtempSync(join(tmpdir(), 'asg-guardrail-follow-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** The cases before moto has given any id. Their names, settings and dialects are the same. */
const OUTLINE = allCases({ images: [], subnets: [], securityGroups: [], targetGroups: [] });

const ids = {};
const cases = [];
beforeAll(async () => {
  Object.assign(ids, await createShared());
  cases.push(...[...allCases(ids), MISSPELT].map((one, i) => ({ ...one, group: `g${i}` })));
  for (const one of cases.filter(({ dialects }) => dialects.join() !== 'terraform')) {
    await createGroup(one.group, one.shape, ids);
    one.snapshot = await snapshotOf(one.group);
  }
});

const FOLLOW = {
  terraform: (trials) => {
    for (const trial of trials) trial.group = `tf-${trial.group}`;
    return followWithTerraform(trials, ids, join(folder, 'terraform'));
  },
  cloudformation: async (trials) => {
    await followInTemplates(trials, ids);
    await lint(trials, join(folder, 'cloudformation'));
  },
  cdk: (trials) => followWithCdk(trials, ids, join(folder, 'cdk')),
  cli: followWithCli,
};

function expectedIn(dialect, trial) {
  const matcher = (value) => (value instanceof RegExp ? expect.stringMatching(value) : textOf(value));
  return Object.fromEntries(Object.entries(trial.differsIn(dialect)).map(([path, value]) => [path, matcher(value)]));
}

/** Whether the dialect can set it there. The CLI cannot edit a launch configuration, and says so in words. */
function canSet(dialect, entry, place) {
  if (entry.tool && entry.tool !== toolOf(dialect)) return false;
  if (dialect === 'cli' && PLACES[place].owner === 'configuration') return false;
  return levelsOf(entry[place], DIALECT_TABLE[dialect].naming) !== undefined;
}

describe.concurrent.each(DIALECTS)('as %s', (dialect) => {
  const inDialect = (some) => some.filter(({ dialects }) => dialects.includes(dialect));
  const trials = [];
  beforeAll(async () => {
    trials.push(...inDialect(cases).map((one) => ({ ...one })));
    await FOLLOW[dialect](trials);
  });

  it('has a case for every setting, in every place that can hold it', () => {
    const wanted = Object.entries(SETTINGS).flatMap(([setting, entry]) =>
      Object.keys(PLACES).flatMap((place) =>
        entry[place] && canSet(dialect, entry, place) ? `${setting} in ${place}` : [],
      ),
    );
    const covered = inDialect(OUTLINE).flatMap(({ changes, shape }) =>
      changes.map(
        (one) => `${one.setting} in ${placeOf(one, shape.source === 'configuration' ? shape.source : 'template')}`,
      ),
    );
    expect(wanted.filter((one) => !covered.includes(one))).toEqual([]);
  });

  it.each(inDialect(OUTLINE).map(({ name }) => name))('changes only what it names: %s', (name) => {
    const trial = trials.find((one) => one.name === name);
    if (trial.error) throw new Error(`${trial.error.message}\n\n${trial.snippet}`);
    expect(trial.differs, trial.snippet).toEqual(expectedIn(dialect, trial));
  });

  it('fails on a misspelt name', () => {
    const refusals = {
      terraform: /An argument named "default_instance_warmpu" is not expected/,
      cloudformation: /cfn-lint: .*'DefaultInstanceWarmpu' was unexpected/,
      cdk: /error TS\d+: .*'defaultInstanceWarmpu' does not exist/,
      cli: /Unknown options: --default-instance-warmpu/,
    };
    expect(trials.find(({ misspell }) => misspell).error?.message).toMatch(refusals[dialect]);
  });
});

it('gives Terraform expressions that take the place of an index into a set', async () => {
  const written = (action) => writeAction(action, emptySnapshot('text', {}, 'terraform')).join('\n');
  const both = (kind) => [
    written({ kind, set: 'local.names', ofObjects: false }),
    written({ kind, set: 'local.disks', ofObjects: true }).replace('KEY', 'name'),
  ];
  const picked = written({ kind: 'pick-block', block: 'disks' })
    .replace('RESOURCE', 'local')
    .replace('ATTRIBUTE', 'name')
    .replace('VALUE', 'logs');
  const terraform = await workspace({
    'main.tf': `
      locals {
        names = toset(["elm", "ash"])
        disks = toset([{ name = "data" }, { name = "logs" }])
      }
      ${both('for-each-element')
        .map((line, i) => `resource "terraform_data" "each${i}" {\n${line}\n}`)
        .join('\n')}
      output "picked" { value = [${[...both('first-element'), picked].join()}] }`,
  });
  await terraform.apply();
  const { outputs, root_module } = JSON.parse((await terraform.attempt('show', '-json')).stdout).values;
  expect(root_module.resources.map(({ index }) => index)).toEqual(['ash', 'elm', 'data', 'logs']);
  expect(outputs.picked.value).toEqual(['ash', { name: 'data' }, { name: 'logs' }]);
});
