import { aws } from '../../model/action.js';
import { ifKnown, lookUp } from '../../model/fact.js';
import { isLaunchKnown } from '../../model/launch-facts.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import type { Cause, FixDraft, Said } from '../cause.js';
import { SUBNET } from '../shared/patterns.js';
import { LAUNCH_FAULT } from '../traits.js';
import {
  chooseSecurityGroupFix,
  dropSecurityGroupsFix,
  SECURITY_GROUP,
  securityGroupLabels,
  securityGroupsOf,
} from './security-groups.js';
import { areDifferentVpcs, vpcOf } from './subnets.js';

/** An instance from today's template version proves that its security groups work in this VPC. */
function hasLaunchedWith(snapshot: Snapshot, id: string): boolean {
  return snapshot.launch.sources.some(({ ref, settings }) => {
    const { securityGroups = [], version } = ifKnown(settings) ?? {};
    const launched = groupOf(snapshot)?.instances.some(
      (instance) => instance.source === ref.name && instance.version === version?.toString(),
    );
    return launched && securityGroups.includes(id);
  });
}

function hasLaunchedSince({ activities }: Snapshot, { failures }: Said): boolean {
  const failedAt = failures[0]?.startedAt ?? Number.POSITIVE_INFINITY;
  return (ifKnown(activities) ?? []).some(
    ({ kind, status, startedAt }) => kind === 'launch' && status === 'Successful' && startedAt > failedAt,
  );
}

function fixes(snapshot: Snapshot, ids: string[], vpc: string | undefined): FixDraft[] {
  const real = vpc?.startsWith('vpc-') && ids.length > 0 && ids.every((id) => id.startsWith('sg-'));
  const associate: FixDraft = {
    summary: `Or associate the security group with ${vpc}. That does not work for a default security group or a default VPC.`,
    actions: ids.map((id) => aws('ec2 associate-security-group-vpc', { 'group-id': id, 'vpc-id': vpc })),
  };
  return [chooseSecurityGroupFix(vpc), ...dropSecurityGroupsFix(snapshot, ids), ...(real ? [associate] : [])];
}

export const securityGroupWrongVpc = {
  id: 'security-group-wrong-vpc',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['securityGroup'],
  doc: {
    meaning:
      "A security group belongs to one VPC and the group's subnets to another. AWS often says that it does not exist.",
    confirm:
      'The two VPCs are compared. A security group can be associated with other VPCs. Those associations are not read, so this is only suspected until a launch fails.',
    fix: "Use a security group and subnets from the same VPC, or associate the security group with the subnets' VPC.",
  },
  sentences: [
    /belongs? to different networks/i,
    /Security group sg-\w{1,20} and subnet\b/i,
    /security groups? (?:\S{1,40} )?(?:in the launch (?:template|configuration) )?(?:are|is) not (?:linked to|associated with) the (?:same )?VPC/i,
  ],
  values: [SECURITY_GROUP, SUBNET],
  disguises: ['security-group-not-found'],

  inspect(snapshot, _now, said) {
    const named = said?.values.securityGroup;
    const vpc = vpcOf(snapshot) ?? (groupOf(snapshot)?.subnets.length ? said?.values.vpc : undefined);
    const homeOf = (id: string): string | undefined => lookUp(snapshot.securityGroups, id)?.vpc;
    const refused = said !== undefined && !hasLaunchedSince(snapshot, said);
    const foreign = securityGroupsOf(snapshot)
      .filter((id) => areDifferentVpcs(homeOf(id), vpc))
      .filter((id) => refused || !hasLaunchedWith(snapshot, id));
    const first = named ?? foreign[0];
    // A message about some other security group is not ours to take.
    if (first === undefined || !foreign.includes(first)) return undefined;
    return {
      headline: `security group ${securityGroupLabels([first])} is not in the VPC of the subnets`,
      evidence: [
        ...foreign.map((id) => `${securityGroupLabels([id])} exists, and belongs to ${homeOf(id)}.`),
        said
          ? `The subnets are in ${vpc}, and an instance can use only the security groups of its own VPC.`
          : `The subnets are in ${vpc}. Launches will fail unless the security group is also associated with that VPC.`,
      ],
      facts: { securityGroup: first, securityGroupVpc: homeOf(first), vpc },
      fixes: fixes(snapshot, foreign, vpc),
      ...(said
        ? {}
        : {
            basis: 'suspected',
            severity: 'warning',
            mail: 'advice',
            notChecked: ["the security group's VPC associations"],
          }),
    };
  },

  explain({ values }, snapshot) {
    const { securityGroup: named, subnet } = values;
    const vpc = lookUp(snapshot.subnets, subnet)?.vpc ?? vpcOf(snapshot);
    const suspects = securityGroupsOf(snapshot).filter((id) => named === undefined || id === named);
    const isSound = (id: string): boolean => vpc !== undefined && lookUp(snapshot.securityGroups, id)?.vpc === vpc;
    const subnets = groupOf(snapshot)?.subnets ?? [];
    if (isLaunchKnown(snapshot) && suspects.every(isSound)) return undefined;
    if (subnet && subnets.length > 0 && !subnets.includes(subnet)) return undefined;
    return {
      headline: `${named ?? 'a security group'} and ${subnet ?? 'the subnet'} are in different VPCs`,
      evidence: ['A security group that is created without a VPC id goes into the default VPC.'],
      facts: { vpc },
      fixes: fixes(snapshot, named ? [named] : [], vpc),
    };
  },
} satisfies Cause;
