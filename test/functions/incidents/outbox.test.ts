import { describe, expect, it } from 'vitest';
import { DAY } from '../../../core/model/time.js';
import { isFull, pruned } from '../../../functions/incidents/outbox.js';

const notice = (id, todo, at = 0, bytes = 10) => ({
  id,
  at,
  todo,
  email: { subject: 'subject', body: 'body' },
  events: [{ type: 'Remediation Note', detail: 'x'.repeat(bytes) }],
});

describe('an outbox', () => {
  it('keeps a mailed notice a day for the chat, and two weeks for the bus', () => {
    const todoAfter = (days) => pruned([notice('a', ['chat', 'event'])], days * DAY).map(({ todo }) => todo);
    expect([0.9, 1, 13.9, 14].map(todoAfter)).toEqual([[['chat', 'event']], [['event']], [['event']], []]);
  });

  it('that fills up drops the oldest mailed notices, and never a mail', () => {
    const outbox = [['mail'], ['event'], ['event'], ['event']].map((todo, id) => notice(id, todo, 0, 30_000));
    expect(pruned(outbox, 0).map(({ id }) => id)).toEqual([0, 2, 3]);
    expect(isFull(outbox)).toBe(false);
  });
});
