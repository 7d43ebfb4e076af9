import { expect } from 'vitest';
import { group, TARGET_GROUP } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, written } from '../../timing/fixtures.js';

const live = (fields) => ({ account: { AutoScalingGroups: [group({ HealthCheckType: 'ELB', ...fields })] } });
const plan = (unresolved) => ({
  snapshot: written('terraform', { group: { healthCheckTypes: ['ELB'] }, deploy: { unresolved } }),
});

causeSuite('elb-check-without-load-balancer', {
  finds: {
    'a live group, as advice': { ...live(), note: { severity: 'warning' }, mail: 'advice' },
    'ELB among other checks, and keeps those': {
      ...live({ HealthCheckType: 'EBS,ELB' }),
      check: (note) => expect(edits(note)).toEqual([['healthCheckType', 'EBS']]),
    },
    'a plan': { ...plan([]), note: { severity: 'warning' } },
  },
  silent: {
    'a target group': live({ TargetGroupARNs: [TARGET_GROUP] }),
    'a classic load balancer': live({ LoadBalancerNames: ['shop'] }),
    'a traffic source': live({ TrafficSources: [{ Identifier: TARGET_GROUP, Type: 'elbv2' }] }),
    'attachments that are not resolved': plan(['targetGroups']),
  },
});
