import { FALLBACK_AUDIENCE } from '../../core/stack/config.js';
import { poolOf } from '../../core/stack/mail-pools.js';
import type { MailAttributes } from '../aws/outlets.js';
import { budgetSlot, groupSlot, type Held, update } from '../aws/store.js';
import { spendOnMail } from '../incidents/budget.js';
import { withDigested } from '../incidents/folded.js';
import { marked, type Outcome, ownChannels } from '../incidents/outbox.js';
import type { Channel, GroupRecord, MailBudget, Notice } from '../incidents/record.js';
import { chatMessage } from '../mail/chat.js';
import type { ExamineServices } from './services.js';

async function takeMailSlot(
  { table, config, clock }: ExamineServices,
  audience: string | undefined,
  id: string,
  held?: Held<MailBudget>,
): Promise<boolean> {
  const now = clock();
  const spend = (budget?: MailBudget): { value?: MailBudget } => ({
    value: spendOnMail(budget, id, now, config.mailLimit),
  });
  return (await update(table, budgetSlot(poolOf(config, audience)), now, spend, held)).value !== undefined;
}

/** Sends one notice to one channel. */
export async function send(
  { outlets, monitor }: ExamineServices,
  notice: Notice,
  channel: Channel,
  record: Pick<GroupRecord, 'subject' | 'audience'>,
): Promise<void> {
  const { account, region, group } = record.subject;
  const { severity, kind, causes } = notice;
  const attributes: MailAttributes = {
    audience: record.audience ?? FALLBACK_AUDIENCE,
    severity,
    kind,
    account,
    region,
    group,
    causes,
  };
  if (channel === 'event') return outlets.events(notice.events);
  if (channel === 'chat') return outlets.chat(chatMessage(notice.email, `${account}/${region}/${group}`), attributes);
  await outlets.mail(notice.email, attributes);
  monitor.count('mails');
}

/**
 * Sends the notices that this examiner has claimed, then marks what went. A crash between the two repeats a mail and
 * never loses one. It throws after marking if any channel failed, so that the queue tries again.
 */
export async function deliver(
  services: ExamineServices,
  saved: Held<GroupRecord> & { value: GroupRecord },
  claimed: readonly Notice[],
  budget?: Held<MailBudget>,
): Promise<void> {
  const record = saved.value;
  const errors: unknown[] = [];
  const outcomes: Outcome[] = [];
  const attempt = <T>(work: Promise<T>): Promise<T | undefined> => work.catch((error) => void errors.push(error));
  // Mails keep their order: behind a folded one they fold too, and behind a failed one they wait.
  let folding = record.outbox.some(({ folded, todo }) => folded && todo.includes('mail'));
  let blocked = false;

  for (const notice of claimed) {
    const channels = ownChannels(notice);
    const mails = channels.includes('mail');
    if (mails && !folding && !blocked) {
      const allowed = await attempt(takeMailSlot(services, record.audience, notice.id, budget));
      folding = allowed === false;
      blocked = allowed === undefined;
    }
    const open: Channel[] =
      mails && (folding || blocked) ? channels.filter((channel) => channel === 'event') : channels;
    const results = await Promise.all(
      open.map((channel) => attempt(send(services, notice, channel, record).then(() => channel))),
    );
    const sent = results.filter((channel) => channel !== undefined);
    blocked ||= open.includes('mail') && !sent.includes('mail');
    outcomes.push({ id: notice.id, sent, folded: (mails && folding) || undefined });
  }

  const mark = (latest = record): { value: GroupRecord } => ({
    value: { ...latest, incident: withDigested(latest, outcomes), outbox: marked(latest.outbox, outcomes, 'examiner') },
  });
  await update(services.table, groupSlot(record.subject), services.clock(), mark, saved);
  if (errors.length > 0) throw errors[0];
}
