import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { oldTerraformTimeout, terraformTimeout } from '../../timing/fixtures.js';

const NEED = 'at least 2 healthy instances in ASG, have 0';
const reason = (text) => `Description: "Launching a new EC2 instance.  Status Reason: ${text}", StatusCode: "Failed"`;

causeSuite('capacity-wait-timeout', {
  finds: {
    "today's wording, with the command for that group": {
      message: terraformTimeout('want at least 2 healthy instance(s) in Auto Scaling Group, have 0'),
      note: { outlook: 'unknown', facts: { group: 'shop', wanted: '2', have: '0', timeout: '10m0s' } },
      check: (note) => expect(note.fixes[0].snippet).toBe('asg-guardrail diagnose shop'),
    },
    'an exact count with no instance at all': {
      message: terraformTimeout('want exactly 2 healthy instance(s) in Auto Scaling Group, have 0'),
    },
    'the wording before 4.x': { message: oldTerraformTimeout(NEED), note: { facts: { timeout: '5m0s' } } },
    'a last activity that has not failed': { message: oldTerraformTimeout(NEED, 'StatusCode: "PreInService"') },
    'the wording of 2016': {
      message: 'Still waiting for "shop" instances. Current/Desired: 1/12 ASG, 0/0 ELB',
      note: { facts: { have: '1', wanted: '12' } },
    },
    'a message cut short': { message: 'Auto Scaling Group (shop) capacity satisfied: timeout while waiting for' },
    "CloudFormation's wording": {
      message: 'CREATE_FAILED Group did not stabilize. {current/minSize/maxSize} group size = {0/1/3}.',
      note: { headline: 'CloudFormation gave up with 0 of 1 instances, and gave no reason' },
    },
    'a name that a shell would run': {
      message: '"a`id`; b": Waiting up to 1m0s: Need at least 1 healthy instances in ASG, have 0',
      check: (note) => expect(note.fixes[0].snippet).toBe("asg-guardrail diagnose 'a`id`; b'"),
    },
  },
  silent: {
    'a timeout that holds a known reason': {
      message: oldTerraformTimeout(NEED, reason("Placement groups may not be used with instances of type 't2.micro'.")),
    },
    'a timeout that holds a reason we do not know': { message: oldTerraformTimeout(NEED, reason('Something new.')) },
    'a timeout that shows a held hook': { message: oldTerraformTimeout(NEED, 'StatusCode: "MidLifecycleAction"') },
    'a wait for the load balancer': {
      message: terraformTimeout('want at least 2 healthy instance(s) registered to Load Balancer, have 0'),
    },
    'a target group that did not stabilize': { message: 'ElasticLoadBalancerV2 TargetGroup did not stabilize.' },
  },
});
