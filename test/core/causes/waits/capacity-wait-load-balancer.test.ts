import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { oldTerraformTimeout, terraformTimeout } from '../../timing/fixtures.js';

causeSuite('capacity-wait-load-balancer', {
  finds: {
    "today's wording": {
      message: terraformTimeout('want at least 2 healthy instance(s) registered to Load Balancer, have 1'),
      note: { facts: { wanted: '2', have: '1' } },
      check: (note) => expect(note.fixes[0].snippet).toContain('describe-target-health'),
    },
    'the wording before 4.x': {
      message: oldTerraformTimeout('exactly 2 healthy instances in ELB, have 0', 'StatusCode: "Successful"'),
    },
    'more healthy instances than an exact wait allows': {
      message: 'Still waiting for "shop" instances. Current/Desired: 3/3 ASG, 3/2 ELB',
      note: { outlook: 'needs-change' },
      check: (note) => expect(note.fixes[0].snippet).toContain('+ min_elb_capacity = 2'),
    },
  },
  silent: {
    'a group that is short itself': {
      message: 'Still waiting for "shop" instances. Current/Desired: 1/11 ASG, 0/2 ELB',
    },
    'a wait for the group': {
      message: terraformTimeout('want at least 2 healthy instance(s) in Auto Scaling Group, have 0'),
    },
  },
});
