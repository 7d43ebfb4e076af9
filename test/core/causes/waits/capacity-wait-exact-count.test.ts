import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, oldTerraformTimeout, terraformTimeout } from '../../timing/fixtures.js';

causeSuite('capacity-wait-exact-count', {
  finds: {
    'a group above the count': {
      message: terraformTimeout('want exactly 2 healthy instance(s) in Auto Scaling Group, have 10'),
      note: { outlook: 'needs-change', facts: { wanted: '2', have: '10' } },
      check: (note) => expect(edits(note)).toEqual([['capacityWait', 0]]),
    },
    'a group below it, where a launch may have failed': {
      message: oldTerraformTimeout('exactly 5 healthy instances in ASG, have 3'),
      note: { outlook: 'unknown' },
      check: (note) => expect(note.fixes[0].snippet).toBe('asg-guardrail diagnose shop'),
    },
  },
  silent: {
    'a group with no instance': { message: oldTerraformTimeout('exactly 5 healthy instances in ASG, have 0') },
    'a wait for a minimum': { message: oldTerraformTimeout('at least 5 healthy instances in ASG, have 3') },
  },
});
