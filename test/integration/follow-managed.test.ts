// Pastes the commands for a group's manager into bash, with the real AWS CLI and jq.
import { expect, it } from 'vitest';
import { writeAction } from '../../core/fixes/actions.js';
import { emptySnapshot } from '../../core/model/snapshot.js';
import { differences } from './follow/fixes.js';
import { paste } from './follow/with-cli.js';
import { MOTO_ACCOUNT, MOTO_REGION, useMoto } from './support/moto.js';

useMoto('test/integration/follow/moto_server.py');

const ROLE = `arn:aws:iam::${MOTO_ACCOUNT}:role/nodes`;
const TYPE = { setting: 'instanceTypes', from: ['m5.large'], to: ['m6i.large'] };
const aws = async (command, input) =>
  JSON.parse(await paste(`aws ${command} --cli-input-json '${JSON.stringify(input)}'`));
const follow = (action) =>
  paste(writeAction(action, emptySnapshot('account', { region: MOTO_REGION }, 'cli')).join('\n'));

it('copies an EKS node group with only its name and one type changed', async () => {
  await aws('eks create-cluster', { name: 'shop', roleArn: ROLE, resourcesVpcConfig: {} });
  const { nodegroup: before } = await aws('eks create-nodegroup', {
    clusterName: 'shop',
    nodegroupName: 'web',
    nodeRole: ROLE,
    subnets: ['subnet-0a', 'subnet-0b'],
    instanceTypes: ['c5.large', 'm5.large'],
    capacityType: 'SPOT',
    diskSize: 50,
    scalingConfig: { minSize: 1, maxSize: 7, desiredSize: 3 },
    labels: { tier: 'web' },
    taints: [{ key: 'only', value: 'web', effect: 'NO_SCHEDULE' }],
    tags: { team: 'shop' },
  });
  const manager = { cluster: 'shop', name: 'web' };
  const after = JSON.parse(await follow({ kind: 'copy-node-group', manager, changes: [TYPE] })).nodegroup;
  const chosen = ({ nodegroupArn, createdAt, modifiedAt, resources, ...rest }) => rest;
  expect(differences(chosen(before), chosen(after))).toEqual({
    nodegroupName: 'web-2',
    instanceTypes: 'c5.large,m6i.large',
  });
});

it('changes one type of a Batch compute environment, and keeps the others', async () => {
  await aws('iam create-role', { RoleName: 'nodes', AssumeRolePolicyDocument: '{}' });
  const { InstanceProfile } = await aws('iam create-instance-profile', { InstanceProfileName: 'nodes' });
  const { Subnets } = await aws('ec2 describe-subnets', {});
  const { SecurityGroups } = await aws('ec2 describe-security-groups', {});
  await aws('batch create-compute-environment', {
    computeEnvironmentName: 'jobs',
    type: 'MANAGED',
    serviceRole: ROLE,
    computeResources: {
      type: 'EC2',
      minvCpus: 0,
      maxvCpus: 16,
      instanceTypes: ['c5.large', 'm5.large'],
      instanceRole: InstanceProfile.Arn,
      subnets: [Subnets[0].SubnetId],
      securityGroupIds: [SecurityGroups[0].GroupId],
    },
  });
  const read = async () => (await aws('batch describe-compute-environments', {})).computeEnvironments[0];
  const before = await read();
  await follow({ kind: 'update-compute-environment', manager: { name: 'jobs' }, changes: [TYPE] });
  expect(differences(before, await read())).toEqual({ 'computeResources.instanceTypes': 'c5.large,m6i.large' });
});
