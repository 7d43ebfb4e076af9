import { readdirSync } from 'node:fs';
import { build } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { look } from '../../account/look.js';
import { isList } from '../../account/reads/fields.js';
import { READ_KEYS, READS } from '../../account/reads/table.js';
import { embeddedAccount } from '../../account/saved.js';
import { record } from '../../cli/diagnose/save.js';
import { parseAnswer } from '../../readers/scenario/answer-shapes.js';
import { contentsOf } from '../../readers/scenario/contents.js';
import { joinAnswers, loadScenario } from '../../readers/scenario/load.js';
import { NOW } from '../support/account.js';

const wrongField = (key, items) => parseAnswer(key, items).wrongField;

const SAMPLES = { text: 'a', numeral: '1', number: 1, flag: true, time: '2026-05-12T10:00:00Z', any: 'a' };

/** An item with every listed field, and with `extra` in each of its objects. */
function sample(fields, extra = {}) {
  if (typeof fields === 'string') return SAMPLES[fields];
  if (isList(fields)) return [sample(fields[0], extra)];
  const listed = Object.entries(fields).map(([name, own]) => [name, sample(own, extra)]);
  return { ...Object.fromEntries(listed), ...extra };
}

describe.each(READ_KEYS)('the read %s', (key) => {
  const item = sample(READS[key].fields, { AddedByAws: 'sw0rdfish' });

  it('accepts a field that it does not list, and refuses an item of another kind', () => {
    expect(wrongField(key, [item])).toBeUndefined();
    expect(wrongField(key, [item, 7])).toBe(`${key}[1]`);
  });

  it('saves no field that it does not list', async () => {
    const { account, scenarioAt } = record({ [key]: async () => [item] });
    await account[key]({});
    const saved = scenarioAt(NOW)[key];
    expect(saved).toHaveLength(1);
    expect(wrongField(key, saved)).toBeUndefined();
    expect(JSON.stringify(saved)).not.toContain('sw0rdfish');
  });
});

it('accepts a port that a file written by hand gives as a number', () => {
  expect(wrongField('TargetGroups', [{ HealthCheckPort: 8080, Matcher: { HttpCode: 200 } }])).toBeUndefined();
});

it.each(readdirSync('events'))('each moment of %s gives the same diagnosis once saved', async (name) => {
  const { moments, time: now } = await loadScenario(`events/${name}`, process);
  const withGroup = moments.filter(({ answers }) => answers.AutoScalingGroups);
  expect(withGroup).not.toEqual([]);
  for (const { answers } of withGroup) {
    const subject = { group: answers.AutoScalingGroups[0].AutoScalingGroupName };
    const request = { subject, dialect: 'terraform', now };
    const { account, scenarioAt } = record(embeddedAccount(() => answers));
    const first = await look(account, request);
    const saved = joinAnswers(contentsOf(name, [scenarioAt(now)]).answers);
    const second = await look(
      embeddedAccount(() => saved),
      request,
    );
    expect(second.diagnosis.notes).toEqual(first.diagnosis.notes);
  }
});

it.each(['infra/index.ts', 'account/saved.ts', 'readers/scenario/load.ts'])('%s loads no SDK', async (entry) => {
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    metafile: true,
    write: false,
  });
  expect(Object.keys(metafile.inputs)).toContain('account/reads/table.ts');
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  expect(imports.filter(({ path }) => path.startsWith('@aws-sdk/'))).toEqual([]);
});
