import type { Change } from '../../model/change.js';
import { ifKnown } from '../../model/fact.js';
import { capacityOf, type Hook } from '../../model/group.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { listed, quoted } from '../../text/words.js';
import { capacityWait, TERRAFORM_DEFAULT_WAIT } from '../../timing/deploy-waits.js';
import { launchHistory } from '../../timing/launch-history.js';
import type { Cause } from '../cause.js';
import { isUnresolved } from './unresolved.js';

/** The launch hooks that are made after the group. Terraform may have one both inside the group and beside it. */
export function lateHooks({ hooks }: Snapshot): Hook[] {
  const all = ifKnown(hooks) ?? [];
  const isInline = (name: string): boolean => all.some((hook) => hook.name === name && !hook.separate);
  return all.filter(({ transition, name }) => transition === 'launching' && !isInline(name));
}

/** Terraform waits for a hook that is inside the group, so its wait must then outlast the hook. */
function longerWait(snapshot: Snapshot, hooks: readonly Hook[], now: Instant): Change[] {
  if (snapshot.deploy?.tool !== 'terraform' || isUnresolved(snapshot, 'capacityWait')) return [];
  const from = snapshot.deploy.capacityWait ?? TERRAFORM_DEFAULT_WAIT;
  if (from === 0 || hooks.every(({ heartbeat }) => heartbeat <= from)) return [];
  const { recommended: to } = capacityWait(snapshot, launchHistory(snapshot, now), now);
  return to === null ? [] : [{ setting: 'capacityWait', from, to }];
}

export const hookMissesFirstLaunch = {
  id: 'hook-misses-first-launch',
  outlook: 'needs-change',
  traits: [],
  doc: {
    meaning:
      'A launch hook that is a resource of its own is made after its group. The first instances of a new group go in service without it.',
    confirm:
      'A plan creates the group with instances, and the hook beside it. A template does not show whether its stack is new, so there the note is info.',
    fix: 'Write the hook inside the group, before the group is first made. A longer wait cannot help.',
  },
  inspect(snapshot, now) {
    const { deploy } = snapshot;
    const group = groupOf(snapshot);
    const hooks = lateHooks(snapshot);
    if (!group || !deploy || deploy.createsGroup === false || hooks.length === 0) return undefined;
    if (capacityOf(group).desired === 0) return undefined;
    const names = hooks.map(({ name }) => name);
    const lasting = deploy.tool === 'terraform' ? ' A later change to it there makes Terraform replace the group.' : '';
    // In a stack that exists, the clean-up of the old resource deletes the hook by its name.
    const onlyNew = deploy.createsGroup ? '' : ' Do this only for a new group: one that exists can lose the hook.';
    return {
      headline: `the first instances of a new group skip launch hook ${listed(names.map(quoted), 2)}`,
      evidence: [
        'The hook is a resource of its own, so it is made after the group has launched its first instances.',
        ...(deploy.createsGroup ? [] : ['Nothing is wrong if the group exists already.']),
      ],
      facts: { hooks: names },
      severity: deploy.createsGroup ? 'warning' : 'info',
      mail: 'advice',
      fixes: [
        {
          summary: `Move the hook into the group, with any role, target and metadata that it has. The deploy then waits for the hook, so give it enough time.${lasting}${onlyNew}`,
          changes: longerWait(snapshot, hooks, now),
          actions: [{ kind: 'inline-hooks', hooks }],
        },
      ],
    };
  },
} satisfies Cause;
