import { expect, test } from 'vitest';
import { lineFinder } from '../../../readers/input/problems.js';

test('finds the line of offsets in any order', () => {
  const lineAt = lineFinder('abc\n'.repeat(5000));
  expect([19_999, 0, 4095, 4096, 3, 4, 20_000].map(lineAt)).toEqual([5000, 1, 1024, 1025, 1, 2, 5001]);
});
