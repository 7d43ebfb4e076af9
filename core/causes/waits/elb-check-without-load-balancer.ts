import { groupOf } from '../../model/snapshot.js';
import { hasLoadBalancer } from '../../timing/health-times.js';
import type { Cause } from '../cause.js';
import { isUnresolved } from './unresolved.js';

export const elbCheckWithoutLoadBalancer = {
  id: 'elb-check-without-load-balancer',
  outlook: 'needs-change',
  traits: [],
  doc: {
    meaning:
      "The group asks for ELB health checks but has no load balancer or target group. Only EC2's checks run, so an instance whose application has crashed stays in service. It does not make launches fail.",
    confirm: "The health check type is compared with the group's attachments.",
    fix: 'Attach the target group, or set the health check type to EC2.',
  },

  inspect(snapshot) {
    const group = groupOf(snapshot);
    if (!group?.healthCheckTypes.includes('ELB') || hasLoadBalancer(group) || group.deleting) return undefined;
    if (isUnresolved(snapshot, 'healthCheckType', 'targetGroups', 'loadBalancers')) return undefined;
    const from = group.healthCheckTypes.join(',');
    const to = group.healthCheckTypes.filter((type) => type !== 'ELB').join(',') || 'EC2';
    return {
      headline: 'ELB health checks are on, but no load balancer is attached',
      evidence: ['Nothing checks the application, so an instance stays in service when its application crashes.'],
      facts: { healthCheckType: from },
      severity: 'warning',
      mail: 'advice',
      notChecked: snapshot.origin === 'account' ? [] : ['whether other code attaches a load balancer to the group'],
      fixes: [
        {
          advises: 'targetGroups',
          summary: 'If the group serves traffic from a load balancer, attach its target group.',
        },
        {
          summary: `If it does not, set the health check type to ${to}. The group behaves as it does now.`,
          changes: [{ setting: 'healthCheckType', from, to }],
        },
      ],
    };
  },
} satisfies Cause;
