import { type Dialect, dialectOf } from '../../core/model/dialect.js';
import { ifKnown, mapFact } from '../../core/model/fact.js';
import { imageIdOf, type Launch } from '../../core/model/launch.js';
import type { Subject } from '../../core/model/note.js';
import { refreshAtStake, stoppedAt } from '../../core/model/refresh.js';
import { emptySnapshot, type Snapshot } from '../../core/model/snapshot.js';
import type { Instant } from '../../core/model/time.js';
import type { Account, Item } from '../account.js';
import { toActivities, toGroup, toHook } from './group.js';
import { readLaunch } from './launch.js';
import { createReader, type Reader } from './reader.js';
import { readReferences } from './references.js';
import { toRefreshes } from './refresh.js';

export interface GatherRequest {
  subject: Subject & { group: string };
  /** Used when the group's tags choose none. */
  dialect: Dialect;
  now: Instant;
  /** How many activities to read. The default is one page. */
  activities?: number;
}

/** A refresh's desired configuration rules launches until it ends or rolls back. */
async function readLaunchInUse(
  reader: Reader,
  group: Item<'AutoScalingGroups'>,
  refreshes: Item<'InstanceRefreshes'>[],
  snapshot: Snapshot,
  now: Instant,
): Promise<Launch> {
  const refresh = refreshAtStake(ifKnown(snapshot.refreshes), ifKnown(snapshot.activities) ?? [], now);
  const desired =
    refresh?.desired && refreshes.find((one) => one.InstanceRefreshId === refresh.id)?.DesiredConfiguration;
  if (!desired) return readLaunch(reader, group, 'group');
  const stopped = stoppedAt(refresh);
  const [ofRefresh, own] = await Promise.all([
    readLaunch(reader, desired, 'refresh', refresh.startedAt),
    stopped === undefined ? undefined : readLaunch(reader, group, 'group'),
  ]);
  // A group that has moved to a newer version since has left the failed one behind.
  return own && (own.changedAt ?? 0) > (stopped ?? 0) ? own : ofRefresh;
}

/**
 * Reads a group and all that it refers to, in three rounds of calls. It never throws for a failed read.
 * `soFar` is given what is known before the second round, and before the third.
 */
export async function gather(
  account: Account,
  request: GatherRequest,
  soFar?: (snapshot: Snapshot) => void,
): Promise<Snapshot> {
  const reader = createReader(account);
  // A deleted group fails these reads, which is no news. Their failures are reported only if the group is there.
  const ownReader = createReader(account);
  const query = { group: request.subject.group };
  const [found, activities, refreshes, hooks] = await Promise.all([
    reader.one('AutoScalingGroups', query),
    ownReader.list('Activities', { ...query, most: request.activities ?? 100 }),
    ownReader.list('InstanceRefreshes', query),
    ownReader.list('LifecycleHooks', query),
  ]);
  const raw = ifKnown(found);
  const group = mapFact(found, toGroup);
  const [, , , region, accountId] = raw?.AutoScalingGroupARN?.split(':') ?? [];
  const subject = { account: request.subject.account ?? accountId, region: request.subject.region ?? region, ...query };
  const snapshot: Snapshot = {
    ...emptySnapshot('account', subject, dialectOf(ifKnown(group)?.tags, request.dialect)),
    group,
    activities: mapFact(activities, toActivities),
    refreshes: mapFact(refreshes, toRefreshes),
    hooks: mapFact(hooks, (all) => all.map(toHook)),
  };
  if (!raw) return { ...snapshot, notChecked: reader.notChecked() };

  soFar?.(snapshot);
  const launch = await readLaunchInUse(reader, raw, ifKnown(refreshes) ?? [], snapshot, request.now);
  soFar?.({ ...snapshot, launch });
  const references = await readReferences(reader, { ...snapshot, launch });
  const aliased = launch.sources.some((source) => imageIdOf(source)?.startsWith('resolve:'));
  const notChecked = [
    ...ownReader.notChecked(),
    ...reader.notChecked(),
    ...(aliased ? ['the image (an SSM parameter names it)'] : []),
  ];
  return { ...snapshot, launch, ...references, notChecked };
}
