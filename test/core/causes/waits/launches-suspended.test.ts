import { expect } from 'vitest';
import { failed, group, instances } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, written } from '../../timing/fixtures.js';

const suspended = (processes, SuspensionReason = 'User suspended at 2026-05-12T08:00:00Z', fields = {}) => ({
  AutoScalingGroups: [
    group({ SuspendedProcesses: processes.map((ProcessName) => ({ ProcessName, SuspensionReason })), ...fields }),
  ],
});

causeSuite('launches-suspended', {
  finds: {
    "a person's suspension, and resumes only Launch": {
      account: suspended(['Launch', 'AZRebalance']),
      note: { severity: 'error' },
      mail: 'at-once',
      check: (note) => {
        expect(note.fixes[0].snippet).toContain('--scaling-processes Launch --region');
        expect(edits(note)).toEqual([['suspendedProcesses', ['AZRebalance']]]);
      },
    },
    "AWS's suspension, behind the fault that led to it": {
      account: {
        ...suspended(['Launch'], 'Administrative suspension'),
        Activities: [failed("Placement groups may not be used with instances of type 'm5.large'.", -7200)],
        PlacementGroups: undefined,
      },
      note: { headline: 'AWS has suspended launches' },
    },
    'a plan, as info': {
      snapshot: written('terraform', { group: { suspended: [{ process: 'Launch' }] } }),
      note: { severity: 'info' },
    },
    'pasted output': { message: '{ "ProcessName": "Launch",\n "SuspensionReason": "User suspended at 2026-05-12" }' },
  },
  silent: {
    'a group at its size': { account: suspended(['Launch'], undefined, { Instances: instances(2) }) },
    'other processes': { account: suspended(['AZRebalance', 'Terminate']) },
    'the list of process types': { message: '{ "ProcessName": "Launch" }, { "ProcessName": "Terminate" }' },
  },
});
