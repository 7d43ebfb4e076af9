import pMap from 'p-map';
import { distinct, groupBy } from '../../core/model/lists.js';
import { FALLBACK_AUDIENCE } from '../../core/stack/config.js';
import type { MailAttributes } from '../aws/outlets.js';
import { budgetSlot, groupSlot, type Held, update } from '../aws/store.js';
import { spendOnDigest } from '../incidents/budget.js';
import { marked } from '../incidents/outbox.js';
import type { Channel, GroupRecord, Notice } from '../incidents/record.js';
import { chatMessage } from '../mail/chat.js';
import { digestMail } from '../mail/digest-mail.js';
import type { SweepServices } from './services.js';

type Saved = Held<GroupRecord> & { value: GroupRecord };

interface Folded {
  saved: Saved;
  notice: Notice;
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

async function sendDigest(services: SweepServices, audience: string, folded: readonly Folded[]): Promise<void> {
  const { table, config, outlets, monitor } = services;
  const now = services.clock();
  // Only one sweep can take the audience's digest slot, so two at once do not both send.
  const slot = await update(table, budgetSlot(audience), now, (budget) => ({ value: spendOnDigest(budget, now) }));
  if (!slot.value) return;

  const notices = folded.map(({ notice }) => notice);
  const email = digestMail(
    folded.map(({ saved, notice }) => ({
      subject: saved.value.subject,
      severity: notice.severity,
      closed: notice.kind === 'closed',
      brief: notice.brief,
    })),
    config,
  );
  const severity = ['error', 'warning'].find((one) => notices.some((notice) => notice.severity === one)) ?? 'info';
  const causes = distinct(notices.flatMap((notice) => notice.causes));
  const attributes: MailAttributes = {
    audience,
    severity,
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
    const change = (latest = saved.value): { value: GroupRecord } => ({
      value: { ...latest, outbox: marked(latest.outbox, outcomes, 'digest') },
    });
    await update(table, groupSlot(saved.value.subject), now, change, saved);
  };
  await pMap(
    groupBy(folded, ({ saved }) => saved),
    mark,
    { concurrency: 10, stopOnError: false },
  );
  // The chat's copy comes last and is not tried again: its failure must not repeat the mail.
  if (config.chatTopicArn) await outlets.chat(chatMessage(email, undefined), attributes);
}

/** One digest for each audience that has notices folded by the mail limit. */
export async function sendDigests(services: SweepServices, records: readonly Saved[]): Promise<void> {
  const folded = records.flatMap((saved) =>
    saved.value.outbox
      .filter((notice) => notice.folded && notice.todo.includes('mail'))
      .map((notice) => ({ saved, notice })),
  );
  const byAudience = groupBy(
    folded.sort((a, b) => a.notice.at - b.notice.at),
    ({ saved }) => saved.value.audience ?? FALLBACK_AUDIENCE,
  );
  await pMap(byAudience, ([audience, own]) => sendDigest(services, audience, thatFit(own)), {
    concurrency: 3,
    stopOnError: false,
  });
}
