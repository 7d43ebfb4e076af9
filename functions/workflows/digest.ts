import pMap from 'p-map';
import type { Group } from '../../core/model/group.js';
import { distinct, groupBy } from '../../core/model/lists.js';
import type { Email } from '../../core/model/note.js';
import { FALLBACK_AUDIENCE, labelOf } from '../../core/stack/config.js';
import { poolOf } from '../../core/stack/mail-pools.js';
import type { MailAttributes } from '../aws/outlets.js';
import { budgetSlot, groupSlot, type Held, update } from '../aws/store.js';
import { spendOnDigest } from '../incidents/budget.js';
import { toDigestEntry, toldAsCalm } from '../incidents/folded.js';
import { marked } from '../incidents/outbox.js';
import type { Channel, GroupRecord, Notice } from '../incidents/record.js';
import { chatMessage } from '../mail/chat.js';
import { type DigestEntry, digestMail, digestSeverity } from '../mail/digest-mail.js';
import { attempt } from './attempt.js';
import type { SweepServices } from './services.js';
import { isTaken } from './side-channel.js';

type Saved = Held<GroupRecord> & { value: GroupRecord };

interface Folded {
  saved: Saved;
  notice: Notice;
  entry: DigestEntry;
}

/** SNS takes 256 KiB. What does not fit waits for the next sweep's digest. */
const MOST_BYTES = 220_000;

function thatFit(folded: readonly Folded[]): Folded[] {
  let room = MOST_BYTES;
  return folded.filter(({ saved, notice }) => {
    room -= Buffer.byteLength(JSON.stringify([saved.value.subject.group, notice.brief]));
    return room >= 0;
  });
}

/** Gives the digest that it has mailed. */
async function sendDigest(
  services: SweepServices,
  pool: string,
  folded: readonly Folded[],
): Promise<{ email: Email; attributes: MailAttributes } | undefined> {
  const { table, config, outlets, monitor } = services;
  const now = services.clock();
  // Only one sweep can take the digest slot, so two at once do not both send.
  const slot = await update(table, budgetSlot(pool), now, (budget) => ({ value: spendOnDigest(budget, now) }));
  if (!slot.value) return undefined;

  const entries = folded.map(({ entry }) => entry);
  const email = digestMail(entries, config, labelOf(config));
  const audiences = distinct(folded.map(({ saved }) => saved.value.audience ?? FALLBACK_AUDIENCE));
  const causes = distinct(folded.flatMap(({ notice }) => notice.causes));
  const attributes: MailAttributes = {
    audience: audiences.length === 1 ? String(audiences[0]) : audiences,
    severity: digestSeverity(entries),
    kind: 'digest',
    account: config.account,
    region: config.region,
    causes,
  };
  await outlets.mail(email, attributes);
  monitor.count('mails');

  const sent: Channel[] = ['mail', 'chat'];
  const mark = async ([saved, own]: [Saved, Folded[]]): Promise<void> => {
    const outcomes = own.map(({ notice }) => ({ id: notice.id, sent }));
    const calm = own.findLast(({ entry }) => entry.status === 'calm')?.notice;
    const change = (latest = saved.value): { value: GroupRecord } => ({
      value: {
        ...latest,
        incident: toldAsCalm(latest.incident, calm),
        outbox: marked(latest.outbox, outcomes, 'digest'),
      },
    });
    await update(table, groupSlot(saved.value.subject), now, change, saved);
  };
  await pMap(
    groupBy(folded, ({ saved }) => saved),
    mark,
    { concurrency: 10, stopOnError: false },
  );
  return { email, attributes };
}

/** One digest for each mail limit that has folded notices. `groups` is how the account's groups stand now. */
export async function sendDigests(
  services: SweepServices,
  records: readonly Saved[],
  groups: readonly Group[],
): Promise<void> {
  const { config, outlets, monitor } = services;
  const byKey = new Map(groups.map((group) => [groupSlot({ ...config, group: group.name }).key, group]));
  const folded = records.flatMap((saved) => {
    const group = byKey.get(groupSlot(saved.value.subject).key);
    return saved.value.outbox
      .filter((notice) => notice.folded && notice.todo.includes('mail'))
      .map((notice) => ({ saved, notice, entry: toDigestEntry(notice, saved.value, group) }));
  });
  const byPool = groupBy(
    folded.sort((a, b) => a.notice.at - b.notice.at),
    ({ saved }) => poolOf(config, saved.value.audience),
  );
  const errors: unknown[] = [];
  const mailed = await pMap(byPool, ([pool, own]) => attempt(sendDigest(services, pool, thatFit(own)), errors), {
    concurrency: 3,
  });
  // The chat's copies come after every mail, and are not tried again: their failure must not repeat a mail.
  const copies = config.chatTopicArn ? mailed.filter((digest) => digest !== undefined) : [];
  await Promise.all(
    copies.map(({ email, attributes }) =>
      isTaken(monitor, 'chat', outlets.chat(chatMessage(email, undefined), attributes)),
    ),
  );
  if (errors.length > 0) throw errors[0];
}
