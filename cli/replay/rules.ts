import { type Pattern, RULE_PATTERNS } from '../../core/model/events.js';
import { matchesWildcard } from '../../core/model/wildcard.js';

function matches(pattern: Pattern, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(pattern).every(([name, wanted]) => {
    const field = (value as Record<string, unknown>)[name];
    if (!Array.isArray(wanted)) return matches(wanted, field);
    return (
      typeof field === 'string' &&
      wanted.some((one) => (typeof one === 'string' ? one === field : matchesWildcard(one.wildcard, field)))
    );
  });
}

/** Whether one of the deployed rules would put the event on the queue. */
export function passesRules(event: unknown): boolean {
  return Object.values(RULE_PATTERNS).some((pattern) => matches(pattern, event));
}
