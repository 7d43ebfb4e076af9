import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyChanges } from '../../core/diagnosis/apply-changes.js';
import { diagnose } from '../../core/diagnosis/diagnose.js';
import { DIALECTS } from '../../core/model/dialect.js';
import { NOW } from '../support/account.js';
import { lookAt } from '../support/cause-suite.js';
import { accounts } from './faulty-accounts.js';

/** A run in which one of these had no edit to try has stopped testing it. */
const MUST_BE_EDITED = [
  'placement-group-type-unsupported',
  'placement-group-az-conflict',
  'placement-group-not-found',
  'architecture-mismatch',
  'ami-type-incompatible',
  'ami-not-found',
  'unsupported-configuration',
  'launch-template-not-found',
  'key-pair-not-found',
  'tag-key-invalid-for-imds',
  'imdsv2-required',
  'volume-smaller-than-snapshot',
  'kms-key-inaccessible',
  'type-not-in-az',
  'subnet-missing',
  'subnet-ips-exhausted',
  'security-group-not-found',
  'insufficient-capacity',
];

const errorsOf = (notes) => notes.filter(({ severity }) => severity === 'error').map(({ cause }) => cause);

it('clears its note with every suggested edit, and raises no new error', async () => {
  const edited = new Set();
  const property = fc.asyncProperty(accounts, fc.constantFrom(...DIALECTS), async (account, dialect) => {
    const { snapshot, diagnosis } = await lookAt(account, { dialect });
    const before = diagnosis.notes.map(({ cause }) => cause);
    for (const note of diagnosis.notes) {
      const words = JSON.stringify([note.headline, note.evidence, note.fixes]);
      expect(words).not.toMatch(/(?<!launchTemplate = )undefined|NaN|\[object/);
      if (note.severity === 'error') expect(note.fixes, `${note.cause} has no fix`).not.toEqual([]);

      for (const { summary, changes } of note.fixes.filter((fix) => fix.changes.length > 0)) {
        edited.add(note.cause);
        const what = `${note.cause}: ${summary}`;
        const after = diagnose(applyChanges(snapshot, changes, NOW), NOW).notes;
        expect(
          after.map(({ cause }) => cause),
          what,
        ).not.toContain(note.cause);
        expect(
          errorsOf(after).filter((cause) => !before.includes(cause)),
          what,
        ).toEqual([]);
        expect(
          changes.filter(({ from, to }) => to !== null && JSON.stringify(from) === JSON.stringify(to)),
          what,
        ).toEqual([]);
      }
    }
  });
  await fc.assert(property, { seed: 20_260_512, numRuns: 400 });
  expect(MUST_BE_EDITED.filter((cause) => !edited.has(cause))).toEqual([]);
}, 120_000);
