import pMap from 'p-map';
import pTimeout from 'p-timeout';
import { toGroup } from '../../account/gather/group.js';
import { toRefreshes } from '../../account/gather/refresh.js';
import { capacityOf, type Group } from '../../core/model/group.js';
import { isActive } from '../../core/model/refresh.js';
import { HOUR, type Instant, SECOND } from '../../core/model/time.js';
import { BATCH_SIZE, SWEEP_SECONDS, TIMEOUT_SECONDS } from '../../core/stack/config.js';
import { groupSlot, readGroups, SWEEP_SLOT, update } from '../aws/store.js';
import { isSendable } from '../incidents/outbox.js';
import { emptyRecord, type GroupRecord, type GroupSubject } from '../incidents/record.js';
import { URGENCIES, urgencyOf } from '../incidents/triage.js';
import { lookRequest, sendRequest } from '../incidents/trigger.js';
import { isDue, isLeftOut } from '../incidents/watch.js';
import { shareOf } from '../incidents/worse.js';
import { attempt } from './attempt.js';
import { sendDigests } from './digest.js';
import type { SweepServices } from './services.js';

/** A group does not show that it is refreshing, and its events can be lost. Each sweep asks about this many, in turn. */
const REFRESH_CHECKS = 20;
/** Reads that hang are given up by these times, so that the looks are queued and the digests go out all the same. */
const LISTED_BY = (TIMEOUT_SECONDS - 20) * SECOND;
const CHECKED_BY = (TIMEOUT_SECONDS - 10) * SECOND;
/** The sweep fills the queue no further than this. What is left out stays due. */
const MOST_WAITING = 20 * BATCH_SIZE;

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
  { account, monitor, clock }: SweepServices,
  { subject, record }: Known,
  now: Instant,
): Promise<boolean> {
  const milliseconds = now + CHECKED_BY - clock();
  if (milliseconds <= 0) return false;
  try {
    const [refresh] = toRefreshes(
      await pTimeout(account.InstanceRefreshes({ group: subject.group }), { milliseconds }),
    );
    if (!refresh) return false;
    const { status, endedAt = 0 } = refresh;
    return isActive(refresh) || (status !== 'Successful' && now - endedAt < HOUR && endedAt > (record?.lookedAt ?? 0));
  } catch (error) {
    monitor.failed('The sweep could not read the refreshes of one group', error);
    return false;
  }
}

/** The most urgent first. Among those the worst hit, who then get the single mails. Routine looks take turns. */
function lookRequests(due: readonly Known[], now: Instant): string[] {
  const ranked = due.map(({ subject, group, record = emptyRecord(subject) }) => {
    const capacity = group && capacityOf(group);
    const urgency = urgencyOf([{ subject, kind: 'look', capacity }], record, now);
    const share = capacity ? shareOf(capacity) : 1;
    const place = urgency === 'routine' ? (record.lookedAt ?? 0) : share;
    return { request: lookRequest(subject, capacity), rank: URGENCIES.indexOf(urgency), place };
  });
  return ranked.sort((a, b) => a.rank - b.rank || a.place - b.place).map(({ request }) => request);
}

/** Queues as many of the first requests as there is room for, and always one batch. */
async function queueSome({ outlets, monitor }: SweepServices, requests: readonly string[]): Promise<void> {
  const waiting =
    requests.length > BATCH_SIZE
      ? await outlets.backlog().catch((error) => monitor.failed('The length of the queue could not be read', error))
      : 0;
  await outlets.queue(requests.slice(0, Math.max(BATCH_SIZE, MOST_WAITING - (waiting ?? 0))));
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
  const unsent = known.filter(
    (one) => one.record?.outbox.some((notice) => isSendable(notice, now)) && !due.includes(one),
  );
  await queueSome(services, [...lookRequests(due, now), ...unsent.map(({ subject }) => sendRequest(subject))]);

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

  const listing = pTimeout(account.AutoScalingGroups({}), {
    milliseconds: LISTED_BY,
    message: 'The groups could not be listed in time.',
  });
  const [listed = [], stored] = await Promise.all([attempt(listing, errors), attempt(readGroups(table), errors)]);
  const groups = listed.map(toGroup);
  const records = stored?.records ?? [];
  const values = records.map(({ value }) => value);
  await Promise.all([
    attempt(queueLooks(services, groups, values, now), errors),
    attempt(sendDigests(services, records, groups), errors),
  ]);
  errors.push(...(stored?.errors ?? []));
  if (errors.length > 0) throw errors[0];
  await update(table, SWEEP_SLOT, now, () => ({ value: { at: now } }));
  monitor.count('sweeps');
}
