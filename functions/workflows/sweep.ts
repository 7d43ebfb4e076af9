import pMap from 'p-map';
import { toGroup } from '../../account/gather/group.js';
import { toRefreshes } from '../../account/gather/refresh.js';
import { capacityOf, type Group } from '../../core/model/group.js';
import { isActive } from '../../core/model/refresh.js';
import { HOUR, type Instant, SECOND } from '../../core/model/time.js';
import { SWEEP_SECONDS } from '../../core/stack/config.js';
import { groupSlot, readGroups, SWEEP_SLOT, update } from '../aws/store.js';
import type { GroupRecord, GroupSubject } from '../incidents/record.js';
import { lookRequest } from '../incidents/trigger.js';
import { isDue, isLeftOut } from '../incidents/watch.js';
import { shareOf } from '../incidents/worse.js';
import { sendDigests } from './digest.js';
import type { SweepServices } from './services.js';

/** A group does not show that it is refreshing, and its events can be lost. Each sweep asks about this many, in turn. */
const REFRESH_CHECKS = 20;

interface Known {
  subject: GroupSubject;
  group?: Group;
  record?: GroupRecord;
}

function inTurn<T>(all: readonly T[], now: Instant): T[] {
  const turns = Math.ceil(all.length / REFRESH_CHECKS);
  const turn = Math.floor(now / (SWEEP_SECONDS * SECOND)) % turns;
  return all.filter((_one, i) => i % turns === turn);
}

/** Whether a refresh is running, or has lately ended badly, that no look has seen. */
async function hasUnseenRefresh(
  { account, monitor }: SweepServices,
  { subject, record }: Known,
  now: Instant,
): Promise<boolean> {
  try {
    const [refresh] = toRefreshes(await account.InstanceRefreshes({ group: subject.group }));
    if (!refresh) return false;
    const { status, endedAt = 0 } = refresh;
    return isActive(refresh) || (status !== 'Successful' && now - endedAt < HOUR && endedAt > (record?.lookedAt ?? 0));
  } catch (error) {
    monitor.failed('The sweep could not read the refreshes of one group', error);
    return false;
  }
}

async function queueLooks(
  services: SweepServices,
  groups: readonly Group[],
  records: readonly GroupRecord[],
  now: Instant,
): Promise<void> {
  const { config } = services;
  const all = new Map<string, Known>(
    records.map((record) => [groupSlot(record.subject).key, { subject: record.subject, record }]),
  );
  for (const group of groups) {
    const subject = { account: config.account, region: config.region, group: group.name };
    const { key } = groupSlot(subject);
    if (all.get(key)?.record?.incident || !isLeftOut(group.name, group, config))
      all.set(key, { ...all.get(key), subject, group });
  }
  const known = [...all.entries()].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, one]) => one);
  const due = known.filter(({ group, record }) => isDue(group, record, now));
  // The first to be examined get the single mails, so the worst hit go first.
  const share = ({ group }: Known): number => (group ? shareOf(capacityOf(group)) : 1);
  due.sort((a, b) => share(a) - share(b));
  await services.outlets.queue(due.map(({ subject, group }) => lookRequest(subject, group && capacityOf(group))));

  const unwatched = inTurn(
    known.filter(({ group }) => group),
    now,
  ).filter((one) => !due.includes(one) && one.record?.nextLookAt === undefined);
  const refreshing = await pMap(unwatched, (one) => hasUnseenRefresh(services, one, now), { concurrency: 2 });
  await services.outlets.queue(unwatched.filter((_one, i) => refreshing[i]).map(({ subject }) => lookRequest(subject)));
}

/**
 * Nothing announces a stall, so this queues the groups that are short, held, refreshing or in an open incident, and
 * sends the digests. A part that fails does not stop the others, but the sweep then does not count as done.
 */
export async function sweep(services: SweepServices): Promise<void> {
  const { account, table, monitor } = services;
  const now = services.clock();
  const errors: unknown[] = [];
  const attempt = <T>(work: Promise<T>): Promise<T | undefined> => work.catch((error) => void errors.push(error));

  const [listed = [], stored] = await Promise.all([attempt(account.AutoScalingGroups({})), attempt(readGroups(table))]);
  const groups = listed.map(toGroup);
  const records = stored?.records ?? [];
  const values = records.map(({ value }) => value);
  await Promise.all([
    attempt(queueLooks(services, groups, values, now)),
    attempt(sendDigests(services, records, groups)),
  ]);
  errors.push(...(stored?.errors ?? []));
  if (errors.length > 0) throw errors[0];
  await update(table, SWEEP_SLOT, now, () => ({ value: { at: now } }));
  monitor.count('sweeps');
}
