import { type Account, accountOf } from '../../account/account.js';
import { type Look, look } from '../../account/look.js';
import { ReadFailure } from '../../account/read-failure.js';
import type { Instant } from '../../core/model/time.js';
import { poolOf } from '../../core/stack/mail-pools.js';
import { budgetSlot, groupSlot, read, storySlot, update } from '../aws/store.js';
import { afterLook, storyKeyOf } from '../incidents/after-look.js';
import { waitsForHealth } from '../incidents/closing.js';
import { claim, isSendable } from '../incidents/outbox.js';
import { emptyRecord, type GroupRecord, type GroupSubject, type Notice } from '../incidents/record.js';
import type { Story } from '../incidents/story.js';
import type { Trigger } from '../incidents/trigger.js';
import { tuneRequest } from '../incidents/tune-request.js';
import { isLeftOut, isRedundant, remember } from '../incidents/watch.js';
import { deliver } from './deliver.js';
import type { ExamineServices } from './services.js';

/** A bus can carry other accounts' events. A group of the same name in this account is not theirs. */
const ELSEWHERE: Account = accountOf(() => Promise.reject(new ReadFailure('elsewhere')));

/** The story that a fresh group may belong to. If that cannot be read, the group gets its own mail. */
async function readStory({ table, monitor }: ExamineServices, key: string): Promise<Story> {
  const told = await read(table, storySlot(key)).catch((error) => monitor.failed('A story could not be read', error));
  return { key, toldAt: told?.value?.toldAt };
}

async function saveStory({ table, monitor }: ExamineServices, { key, toldAt = 0 }: Story, now: Instant): Promise<void> {
  await update(table, storySlot(key), now, (old) => ({ value: { toldAt: Math.max(toldAt, old?.toldAt ?? 0) } })).catch(
    (error) => monitor.failed('A story could not be saved', error),
  );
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

  const key = seen && storyKeyOf(known, seen, config, now);
  const story = key === undefined ? undefined : await readStory(services, key);
  const change = (before = emptyRecord(subject)): { value: GroupRecord; claimed: Notice[]; ended?: Story } => {
    const { record, ended } = seen ? afterLook(before, { ...seen, triggers, story }, config, now) : { record: before };
    const { outbox, claimed } = claim(record.outbox, services.clock());
    return { value: { ...record, outbox }, claimed, ended };
  };
  // The budget is read beside the save, which takes one round trip off the way to the mail.
  const first = change(held.value);
  const [saved, budget] = await Promise.all([
    update(table, slot, now, (before) => (before === held.value ? first : change(before)), held),
    first.claimed.length > 0
      ? read(table, budgetSlot(poolOf(config, first.value.audience))).catch(() => undefined)
      : undefined,
  ]);
  if (saved.ended) await saveStory(services, saved.ended, now);
  if (saved.claimed.length > 0) await deliver(services, saved, saved.claimed, budget);
  const tuning = seen && tuneRequest(saved.value, seen.snapshot, seen.diagnosis.notes, config, now);
  if (tuning) await services.outlets.tune(JSON.stringify(tuning));
}
