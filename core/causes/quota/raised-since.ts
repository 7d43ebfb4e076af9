import { type Instant, MINUTE } from '../../model/time.js';
import type { Finding, Said } from '../cause.js';

/** EC2 goes on refusing for a while after Service Quotas shows a new value. */
const TAKES_EFFECT = 10 * MINUTE;

/** What is left to say when today's quota is above the one in the message. Nothing, once the refusals have stopped. */
export function raisedSince(
  said: Said,
  now: Instant,
  limitInMessage: number,
  value: number,
  unit: string,
): Finding | undefined {
  if (now - (said.failures[0]?.startedAt ?? 0) > TAKES_EFFECT) return undefined;
  return {
    headline: `the quota is now ${value} ${unit}, but the last launch was limited to ${limitInMessage}`,
    evidence: ['A raised quota takes a few minutes to reach EC2.'],
    facts: { quota: value },
    outlook: 'may-clear',
    fixes: [
      { summary: 'Wait for the next attempt. If it is refused after 30 minutes, give AWS Support both numbers.' },
    ],
  };
}
