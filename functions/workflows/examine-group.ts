import { type Account, accountOf } from '../../account/account.js';
import { type Look, look } from '../../account/look.js';
import { ReadFailure } from '../../account/read-failure.js';
import type { Group } from '../../core/model/group.js';
import { groupOf } from '../../core/model/snapshot.js';
import { isIgnored, TAGS, tagValue } from '../../core/model/tags.js';
import type { Instant } from '../../core/model/time.js';
import { type Config, FALLBACK_AUDIENCE } from '../../core/stack/config.js';
import { budgetSlot, groupSlot, read, update } from '../aws/store.js';
import { advance } from '../incidents/advance.js';
import { waitsForHealth } from '../incidents/closing.js';
import { toNotice } from '../incidents/notice.js';
import { claim, isFull, isSendable, pruned } from '../incidents/outbox.js';
import { emptyRecord, type GroupRecord, type GroupSubject, type Notice } from '../incidents/record.js';
import { toSighting } from '../incidents/sighting.js';
import type { Trigger } from '../incidents/trigger.js';
import { tuneRequest } from '../incidents/tune-request.js';
import { isLeftOut, isRedundant, nextLookAt, remember, shapeOf } from '../incidents/watch.js';
import { deliver } from './deliver.js';
import type { ExamineServices } from './services.js';

/** A bus can carry other accounts' events. A group of the same name in this account is not theirs. */
const ELSEWHERE: Account = accountOf(() => Promise.reject(new ReadFailure('elsewhere')));

function audienceOf(group: Group, { ownerTag, owners }: Config): string {
  const owner = ownerTag === undefined ? undefined : tagValue(group.tags, ownerTag);
  return owner !== undefined && owners.includes(owner) ? owner : FALLBACK_AUDIENCE;
}

/** The record after a look, with any new notice saved in its outbox. */
function afterLook(
  before: GroupRecord,
  { snapshot, diagnosis }: Look,
  triggers: readonly Trigger[],
  config: Config,
  now: Instant,
): GroupRecord {
  const group = groupOf(snapshot);
  // Another examiner may have saved events of its own, or the tune Lambda a raise, since this look began.
  const { failures, refreshEvents } = remember(before.observed, triggers, now);
  const record: GroupRecord = {
    ...before,
    observed: { ...snapshot.observed, failures, refreshEvents, raised: before.observed.raised },
    audience: group ? audienceOf(group, config) : before.audience,
    ignore: group ? tagValue(group.tags, TAGS.ignore) : before.ignore,
    lookedAt: now,
    shape: group && shapeOf(group),
    outbox: pruned(before.outbox, now),
  };
  const tags = { [TAGS.ignore]: record.ignore ?? '' };
  if (isLeftOut(before.subject.group, { tags }, config))
    return { ...record, incident: undefined, nextLookAt: undefined };
  // With the outbox full nothing is counted as told, so it is told once there is room.
  if (isFull(record.outbox)) return { ...record, nextLookAt: now };
  const items = diagnosis.items.filter(({ note }) => !isIgnored(tags, note.cause));
  const { news, ...state } = advance(record, toSighting(snapshot, { ...diagnosis, items }), now, config);
  const next = { ...record, ...state };
  const notices = news ? [toNotice(news, snapshot, diagnosis, now, config.chatTopicArn !== undefined)] : [];
  return { ...next, nextLookAt: nextLookAt(next, snapshot, now), outbox: [...record.outbox, ...notices] };
}

/** Handles all of one batch's triggers for one group: looks if they bring news, saves, and sends what is unsent. */
export async function examineGroup(
  services: ExamineServices,
  subject: GroupSubject,
  triggers: readonly Trigger[],
): Promise<void> {
  const { config, table, monitor } = services;
  if (isLeftOut(subject.group, undefined, config) && !triggers.some(({ kind }) => kind === 'look')) return;
  const now = services.clock();
  const slot = groupSlot(subject);
  const held = await read(table, slot);
  const known = held.value ?? emptyRecord(subject);

  let seen: Look | undefined;
  if (!triggers.every((trigger) => isRedundant(trigger, known, now))) {
    const account =
      subject.account === config.account && subject.region === config.region ? services.account : ELSEWHERE;
    seen = await look(account, {
      subject,
      dialect: config.dialect,
      now,
      needs: waitsForHealth(known.incident) ? ['target-health'] : [],
      observed: remember(known.observed, triggers, now),
    });
    monitor.looked(seen);
  } else if (!known.outbox.some((notice) => isSendable(notice, now))) return;

  const change = (before = emptyRecord(subject)): { value: GroupRecord; claimed: Notice[] } => {
    const record = seen ? afterLook(before, seen, triggers, config, now) : before;
    const { outbox, claimed } = claim(record.outbox, services.clock());
    return { value: { ...record, outbox }, claimed };
  };
  // The budget is read beside the save, which takes one round trip off the way to the mail.
  const first = change(held.value);
  const [saved, budget] = await Promise.all([
    update(table, slot, now, (before) => (before === held.value ? first : change(before)), held),
    first.claimed.length > 0
      ? read(table, budgetSlot(first.value.audience ?? FALLBACK_AUDIENCE)).catch(() => undefined)
      : undefined,
  ]);
  if (saved.claimed.length > 0) await deliver(services, saved, saved.claimed, budget);
  const tuning = seen && tuneRequest(saved.value, seen.snapshot, seen.diagnosis.notes, config, now);
  if (tuning) await services.outlets.tune(JSON.stringify(tuning));
}
