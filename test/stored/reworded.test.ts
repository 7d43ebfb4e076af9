// table-format-1.json holds a mailed incident. Its fault has a headline and no identity.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { failed, NOW, template } from '../support/account.js';
import { misplaced, PLACEMENT, testStack } from '../support/stack.js';

const stored = readFileSync(join(import.meta.dirname, 'table-format-1.json'), 'utf8');

/** The stack after an upgrade that gave the note other words. */
async function upgraded() {
  const stack = testStack(misplaced());
  const reworded = stored.replaceAll('cannot join a cluster placement group', 'had other words then');
  expect(reworded).not.toBe(stored);
  for (const row of JSON.parse(reworded)) {
    await stack.services.table.put({ ...row, body: JSON.stringify(row.body) }, undefined);
  }
  return stack;
}

/** Someone edited the template `seconds` from now, and the next launch failed too. */
function edited(InstanceType, seconds) {
  const version = { ...template({ InstanceType }), CreateTime: new Date(NOW + seconds * 1000).toISOString() };
  const failure = failed(PLACEMENT.replace('t2.micro', InstanceType), seconds + 5);
  return { ...misplaced({}, [failure]), LaunchTemplateVersions: [version] };
}

it('a reworded note is not mailed again, even when the template changes before the first look', async () => {
  const stack = await upgraded();
  stack.become(edited('t2.micro', 60));
  await stack.sweepUntil(3600);
  expect(stack.kinds()).toEqual(['opened']);
});

it('a failed repair is still told after the upgrade', async () => {
  const stack = await upgraded();
  await stack.sweepUntil(600);
  stack.become(edited('t2.small', 610));
  await stack.sweepUntil(3600);
  expect(stack.kinds()).toEqual(['opened', 'updated']);
  expect(stack.subjects()[1]).toContain('t2.small');
});

it('an unknown message that was stored with no variant is not mailed again, and a second one is', async () => {
  const failing = (message, seconds) => ({ Activities: [failed(message, seconds)] });
  const stack = testStack(failing('The gate is shut.', 0));
  const rows = stored
    .replaceAll('placement-group-type-unsupported', 'unknown')
    .replaceAll(PLACEMENT, 'The gate is shut.');
  for (const row of JSON.parse(rows)) {
    await stack.services.table.put({ ...row, body: JSON.stringify(row.body) }, undefined);
  }
  await stack.sweepUntil(3600);
  expect(stack.kinds()).toEqual(['opened']);
  stack.become(failing('The moat is dry.', 3600));
  await stack.sweepUntil(4200);
  expect(stack.kinds()).toEqual(['opened', 'updated']);
});
