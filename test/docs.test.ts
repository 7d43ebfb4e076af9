import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { CATALOGUE } from '../core/causes/catalogue.js';
import { CAUSE_IDS } from '../core/model/cause-ids.js';
import { freshPages } from '../scripts/docs/pages.js';
import { failed, failureEvent } from './support/account.js';
import { cliJson } from './support/cli.js';
import { misplaced, PLACEMENT, testStack } from './support/stack.js';

const pages = [...(await freshPages())];

describe.each(pages)('%s', (path, text) => {
  it('is what `npm run docs` writes', () => {
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  it('links only to files that exist', () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(path), target));
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });
});

describe('the catalogue', () => {
  const ids = Object.values(CAUSE_IDS).flat();

  it('has each cause id once', () => {
    expect(CATALOGUE.map(({ id }) => id).sort()).toEqual(ids.toSorted());
  });

  // causeSuite itself fails without a case to find and a near miss that stays silent.
  it.each(ids)('has a suite for %s', (id) => {
    const file = readdirSync('test/core/causes', { recursive: true }).find((name) =>
      `/${name}`.endsWith(`/${id}.test.ts`),
    );
    expect(readFileSync(join('test/core/causes', file ?? `${id}.test.ts`), 'utf8')).toContain(`causeSuite('${id}'`);
  });
});

it('the published schema takes every sample note and a note event, and refuses a note without a cause', async () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(readFileSync('docs/note.schema.json', 'utf8')));
  const stack = testStack(misplaced());
  await stack.send(failureEvent(failed(PLACEMENT, 0)));
  const notes = [...(await cliJson(['replay'])).notes, JSON.parse(stack.traffic.events[0].detail)];
  expect(notes.filter((note) => !isValid(note))).toEqual([]);
  expect(isValid({ ...notes[0], cause: undefined })).toBe(false);
});
