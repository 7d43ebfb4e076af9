import { aws } from '../../model/action.js';
import type { Change } from '../../model/change.js';
import { ifKnown } from '../../model/fact.js';
import { distinct } from '../../model/lists.js';
import type { Snapshot } from '../../model/snapshot.js';
import { listed, quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';
import { readSources } from '../shared/sources.js';

export const SECURITY_GROUP = /\b(?<securityGroup>sg-[0-9a-f]{8,17})\b/i;

/** Every security group that the launch sources name, as written. */
export function securityGroupsOf({ launch }: Snapshot): string[] {
  return distinct(launch.sources.flatMap(({ settings }) => ifKnown(settings)?.securityGroups ?? []));
}

export function securityGroupLabels(ids: readonly string[]): string {
  return listed(
    ids.map((id) => (/^sg-\w+$/.test(id) ? id : quoted(id))),
    3,
  );
}

/** The edits that rewrite each list of security groups, for the lists that it changes. */
export function rewriteSecurityGroups(
  snapshot: Snapshot,
  rewrite: (id: string) => string[],
): (Change & { to: string[] })[] {
  return readSources(snapshot).flatMap(({ source, settings: { interfaces = [], securityGroups } }) => {
    // EC2 takes security groups on the template or on its interfaces, never on both.
    const lists = interfaces.some((one) => one.securityGroups.length > 0)
      ? interfaces.map((one, networkInterface) => ({ networkInterface, from: one.securityGroups }))
      : [{ from: securityGroups }];
    return lists
      .map((list) => ({
        setting: 'securityGroups' as const,
        of: source.key,
        ...list,
        to: distinct(list.from.flatMap(rewrite)),
      }))
      .filter(({ from, to }) => JSON.stringify(from) !== JSON.stringify(to));
  });
}

/** None if a source or an interface would be left without a group: EC2 would then use the VPC's default one. */
export function dropSecurityGroupsFix(snapshot: Snapshot, ids: readonly string[]): FixDraft[] {
  const changes = rewriteSecurityGroups(snapshot, (id) => (ids.includes(id) ? [] : [id]));
  if (changes.length === 0 || changes.some(({ to }) => to.length === 0)) return [];
  const summary = `Remove ${securityGroupLabels(ids)}, if the other security groups allow all the traffic that you need.`;
  return [{ summary, changes, notChecked: ['rules'] }];
}

export function chooseSecurityGroupFix(vpc: string | undefined): FixDraft {
  return {
    advises: 'securityGroups',
    summary: `Name a security group of ${vpc ?? "the subnets' VPC"} instead, by its id. This lists them.`,
    actions: [
      aws('ec2 describe-security-groups', {
        filters: vpc?.startsWith('vpc-') ? `Name=vpc-id,Values=${vpc}` : undefined,
        query: 'SecurityGroups[].[GroupId,GroupName,VpcId]',
        output: 'table',
      }),
    ],
  };
}
