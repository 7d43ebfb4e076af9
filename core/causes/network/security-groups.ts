import type { Change } from '../../model/change.js';
import { ifKnown } from '../../model/fact.js';
import { distinct } from '../../model/lists.js';
import type { Snapshot } from '../../model/snapshot.js';
import { awsCommand } from '../../text/quote.js';
import { listed, quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';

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

/** The edits that rewrite each source's list, for the sources whose list it changes. */
export function rewriteSecurityGroups(
  snapshot: Snapshot,
  rewrite: (id: string) => string[],
): (Change & { to: string[] })[] {
  return snapshot.launch.sources.flatMap(({ key, settings }) => {
    const from = ifKnown(settings)?.securityGroups ?? [];
    const to = distinct(from.flatMap(rewrite));
    const same = to.length === from.length && to.every((id, i) => id === from[i]);
    return same ? [] : [{ setting: 'securityGroups' as const, of: key, from, to }];
  });
}

/** None if a source would be left without a group: EC2 would then use the VPC's default one. */
export function dropSecurityGroupsFix(snapshot: Snapshot, ids: readonly string[]): FixDraft[] {
  const changes = rewriteSecurityGroups(snapshot, (id) => (ids.includes(id) ? [] : [id]));
  if (changes.length === 0 || changes.some(({ to }) => to.length === 0)) return [];
  const summary = `Remove ${securityGroupLabels(ids)}, if the other security groups allow all the traffic that you need.`;
  return [{ summary, changes, notChecked: ['rules'] }];
}

export function chooseSecurityGroupFix(snapshot: Snapshot, vpc: string | undefined): FixDraft {
  return {
    summary: `Name a security group of ${vpc ?? "the subnets' VPC"} instead, by its id. This lists them.`,
    snippet: awsCommand(snapshot.subject, 'ec2 describe-security-groups', {
      filters: vpc?.startsWith('vpc-') ? `Name=vpc-id,Values=${vpc}` : undefined,
      query: 'SecurityGroups[].[GroupId,GroupName,VpcId]',
      output: 'table',
    }),
  };
}
