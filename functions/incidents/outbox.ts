import { DAY, type Instant, SECOND } from '../../core/model/time.js';
import { TIMEOUT_SECONDS } from '../../core/stack/config.js';
import type { Channel, Notice } from './record.js';

const MOST_UNMAILED = 3;
/** With one more notice and the rest of the record, this stays under DynamoDB's 400 KB. */
const MOST_BYTES = 100_000;
/** Longer than a Lambda lives, so a claim lapses only when its holder is dead. */
const CLAIM = (TIMEOUT_SECONDS + 30) * SECOND;
const CHAT_KEPT = DAY;
const EVENTS_KEPT = 14 * DAY;

function isTooLarge(outbox: readonly Notice[]): boolean {
  return Buffer.byteLength(JSON.stringify(outbox)) > MOST_BYTES;
}

export function isUnmailed({ todo }: Notice): boolean {
  return todo.includes('mail');
}

/** What waits only for the bus or the chat topic does not count, so they never hold up mail. */
export function isFull(outbox: readonly Notice[]): boolean {
  const unmailed = outbox.filter(isUnmailed);
  return unmailed.length >= MOST_UNMAILED || isTooLarge(unmailed);
}

/** A mailed notice, with only what its other channels still need. */
function aged(notice: Notice, now: Instant): Notice {
  const todo = notice.todo.filter((channel) => now - notice.at < (channel === 'chat' ? CHAT_KEPT : EVENTS_KEPT));
  return { ...notice, todo, email: todo.includes('chat') ? notice.email : { subject: '', body: '' } };
}

/** Mailed notices wait for the bus and the chat topic until they age out. If the item fills up, the oldest go first. */
export function pruned(outbox: readonly Notice[], now: Instant): Notice[] {
  const kept = outbox
    .map((notice) => (isUnmailed(notice) ? notice : aged(notice, now)))
    .filter(({ todo }) => todo.length > 0);
  const oldest = kept.findIndex((notice) => !isUnmailed(notice));
  return oldest >= 0 && isTooLarge(kept) ? pruned(kept.toSpliced(oldest, 1), now) : kept;
}

/** The channels that an examiner sends to. A folded notice's mail and chat are the sweep's to send. */
export function ownChannels({ todo, folded }: Notice): Channel[] {
  return folded ? todo.filter((channel) => channel === 'event') : todo;
}

export function isSendable(notice: Notice, now: Instant): boolean {
  return ownChannels(notice).length > 0 && (notice.claimedUntil ?? 0) <= now;
}

/** Claims every notice that nobody is sending. Only the writer whose save succeeds may send them. */
export function claim(outbox: readonly Notice[], now: Instant): { outbox: Notice[]; claimed: Notice[] } {
  const claimed = outbox.filter((notice) => isSendable(notice, now));
  return {
    claimed,
    outbox: outbox.map((notice) => (claimed.includes(notice) ? { ...notice, claimedUntil: now + CLAIM } : notice)),
  };
}

/** What became of one notice. */
export interface Outcome {
  id: string;
  sent: Channel[];
  folded?: boolean;
}

/** Strikes off what was sent, and drops the notices that are done. An examiner also releases its claim. */
export function marked(outbox: readonly Notice[], outcomes: readonly Outcome[], by: 'examiner' | 'digest'): Notice[] {
  return outbox
    .map((notice) => {
      const outcome = outcomes.find(({ id }) => id === notice.id);
      if (!outcome) return notice;
      const todo = notice.todo.filter((channel) => !outcome.sent.includes(channel));
      return {
        ...notice,
        todo,
        folded: outcome.folded ?? notice.folded,
        claimedUntil: by === 'examiner' ? undefined : notice.claimedUntil,
      };
    })
    .filter(({ todo }) => todo.length > 0);
}
