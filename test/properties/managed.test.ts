import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DIALECTS } from '../../core/model/dialect.js';
import { lookAt } from '../support/cause-suite.js';
import { expectNoDirectEdit, MARKS } from '../support/managed.js';
import { accounts } from './faulty-accounts.js';

function marked(account, { Tags = [], ...fields }) {
  const [group] = account.AutoScalingGroups;
  return { ...account, AutoScalingGroups: [{ ...group, ...fields, Tags: [...group.Tags, ...Tags] }] };
}

it('gives no managed group a direct edit, and finds the same faults in it', async () => {
  const redirected = new Set();
  const managers = fc.constantFrom(...Object.keys(MARKS));
  const property = fc.asyncProperty(accounts, managers, fc.constantFrom(...DIALECTS), async (account, id, dialect) => {
    const own = (await lookAt(account, { dialect })).diagnosis.notes;
    const { notes } = (await lookAt(marked(account, MARKS[id]), { dialect })).diagnosis;
    expect(notes.map(({ cause }) => cause)).toEqual(own.map(({ cause }) => cause));
    for (const note of own) expect(note.subject).not.toHaveProperty('managedBy');
    for (const note of notes) {
      expect(note.subject.managedBy).toBe(id);
      expectNoDirectEdit(note);
      if (note.fixes.some(({ changes }) => changes.length > 0)) redirected.add(id);
    }
  });
  await fc.assert(property, { seed: 20_260_513, numRuns: 200, endOnFailure: true });
  expect([...redirected].sort()).toEqual(Object.keys(MARKS).sort());
});
