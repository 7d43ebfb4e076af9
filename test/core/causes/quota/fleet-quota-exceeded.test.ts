import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, closed, failing, pasted, quota } from '../capacity/fixtures.js';

const MESSAGE = closed("You've reached your quota for maximum Fleet Requests for this account.");

causeSuite('fleet-quota-exceeded', {
  finds: {
    'both likely causes when nothing can be read': {
      message: MESSAGE,
      check: (note) => expect(advice(note)).toMatch(/L-1216C47A.*AWS Support/s),
    },
    'only the account when the vCPU quota has room': {
      account: failing(MESSAGE, quota('L-1216C47A', 64)),
      check: (note) =>
        expect(note.fixes.map(({ summary }) => summary)).toEqual([expect.stringContaining('AWS Support')]),
    },
    ...pasted('MaxFleetCountExceeded', 'You’ve reached your quota for maximum Fleet'),
  },
  silent: { 'a vCPU quota of 0, which is the real cause': { account: failing(MESSAGE, quota('L-1216C47A', 0)) } },
});
