import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { outcomeTable, simulate } from '../../../scripts/simulate-waits.js';

const outcomes = simulate();

it('has under 1% of launches outlast the wait, from 20 samples on', () => {
  const over = outcomes.filter(({ samples, outlastsWait }) => samples >= 20 && outlastsWait >= 0.01);
  expect(over.map(({ shape, samples }) => [shape, samples])).toEqual([]);
});

it('gives the figures in the manual', () => {
  const unpadded = (text) => text.replace(/ +/g, ' ').replace(/-+/g, '-');
  const manual = readFileSync(new URL('../../../docs/tuning.md', import.meta.url), 'utf8');
  expect(unpadded(manual)).toContain(unpadded(outcomeTable(outcomes)));
});
