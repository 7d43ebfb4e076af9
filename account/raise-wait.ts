import type { Group } from '../core/model/group.js';
import { managerOf } from '../core/model/manager.js';
import { isActive } from '../core/model/refresh.js';
import type { Raise } from '../core/model/tuning.js';
import { whyNotTuned } from '../core/text/manager-words.js';
import type { Account } from './account.js';
import { toGroup, toHook } from './gather/group.js';
import { toRefreshes } from './gather/refresh.js';
import { reasonOf } from './read-failure.js';
import type { Tuner } from './tuner.js';

export type RaiseReads = 'AutoScalingGroups' | 'InstanceRefreshes' | 'LifecycleHooks';

export interface RaiseOrder {
  group: string;
  raise: Raise;
  capSeconds: number;
  /** Asked about the group as it is just before the write. */
  isAllowed(group: Group): boolean;
}

/** Reads the group again, and writes one field if all is still as it was. Gives the reason when it does not write. */
export async function raiseWait(
  account: Pick<Account, RaiseReads>,
  tuner: Omit<Tuner, 'putParameter'>,
  order: RaiseOrder,
): Promise<'raised' | { refused: string }> {
  const { setting, of, from, to } = order.raise;
  if (to <= from || to > order.capSeconds)
    return { refused: `${to} s is not a raise within the cap of ${order.capSeconds} s` };
  const query = { group: order.group };
  const [[found], refreshes, hooks] = await Promise.all([
    account.AutoScalingGroups(query),
    account.InstanceRefreshes(query).then(toRefreshes, reasonOf),
    setting === 'hookHeartbeat' ? account.LifecycleHooks(query) : [],
  ]);
  const group = found && toGroup(found);
  if (!group || group.deleting) return { refused: 'the group is gone' };
  const manager = managerOf(group);
  if (manager) return { refused: whyNotTuned(manager) };
  const hook = hooks.map(toHook).find(({ name, transition }) => name === of && transition === 'launching');
  const current = setting === 'gracePeriod' ? (group.gracePeriod ?? 0) : hook?.heartbeat;
  // An earlier attempt may have written it and died before saying so.
  if (current === to) return 'raised';
  if (current !== from) return { refused: 'the setting has changed since it was judged' };
  if (!order.isAllowed(group)) return { refused: 'the group is no longer opted in' };
  if (typeof refreshes === 'string') return { refused: `its instance refreshes cannot be read (${refreshes})` };
  if (refreshes.some(isActive)) return { refused: 'an instance refresh is running' };
  await (hook ? tuner.setHeartbeat(group.name, hook.name, to) : tuner.setGracePeriod(group.name, to));
  return 'raised';
}
