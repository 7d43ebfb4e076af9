import { type Instant, MINUTE, SECOND } from '../../core/model/time.js';
import { SWEEP_SECONDS } from '../../core/stack/config.js';
import type { MailBudget } from './record.js';

const WINDOW = 10 * MINUTE;
/** One digest a sweep, with room for a schedule that fires a little early. */
const DIGEST_GAP = (SWEEP_SECONDS - 20) * SECOND;

/** The budget with this mail in it, or nothing if the last ten minutes have had their fill. A retry keeps its place. */
export function spendOnMail(
  budget: MailBudget | undefined,
  id: string,
  now: Instant,
  limit: number,
): MailBudget | undefined {
  const others = (budget?.mails ?? []).filter((mail) => now - mail.at < WINDOW && mail.id !== id);
  return others.length < limit ? { ...budget, mails: [...others, { id, at: now }] } : undefined;
}

export function spendOnDigest(budget: MailBudget | undefined, now: Instant): MailBudget | undefined {
  const tooSoon = budget?.digestAt !== undefined && now - budget.digestAt < DIGEST_GAP;
  return tooSoon ? undefined : { mails: [], ...budget, digestAt: now };
}
