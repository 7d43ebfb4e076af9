// Only `diagnose --wait` makes these calls, so they are not in the table of reads and the stack's role lacks them.
import { DescribeInstanceHealthCommand, ElasticLoadBalancingClient } from '@aws-sdk/client-elastic-load-balancing';
import { paginateListTargets, VPCLatticeClient } from '@aws-sdk/client-vpc-lattice';
import type { TargetHealth } from '../../core/model/resources.js';
import { type Connection, RETRIES } from '../client-config.js';
import { collect } from './paging.js';

export async function classicTargets(connection: Connection, LoadBalancerName: string): Promise<TargetHealth[]> {
  const client = new ElasticLoadBalancingClient({ ...RETRIES, ...connection });
  const { InstanceStates = [] } = await client.send(new DescribeInstanceHealthCommand({ LoadBalancerName }));
  return InstanceStates.map(({ InstanceId = '', State, Description }) => ({
    instanceId: InstanceId,
    state: State === 'InService' ? 'healthy' : 'unhealthy',
    description: Description,
  }));
}

export function latticeTargets(connection: Connection, targetGroupIdentifier: string): Promise<TargetHealth[]> {
  const client = new VPCLatticeClient({ ...RETRIES, ...connection });
  return collect(paginateListTargets({ client }, { targetGroupIdentifier }), (page) =>
    page.items?.map(({ id = '', status = '', reasonCode }) => ({
      instanceId: id,
      state: status.toLowerCase(),
      reason: reasonCode,
    })),
  );
}
