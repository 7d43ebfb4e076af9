import { TAGS, type Tags, tagValue } from './tags.js';

export const PARAMETER_ROOT = '/asg-guardrail';

export type Tuning = 'off' | 'publish' | 'apply';

/** The two waits that the guardrail may raise. */
export interface Raise {
  setting: 'gracePeriod' | 'hookHeartbeat';
  /** The hook's name. */
  of?: string;
  from: number;
  to: number;
  reason: string;
}

/** What both the stack and the group's tag allow: the lesser of the two. */
export function tuningOf(tags: Tags | undefined, allowed: Tuning): Tuning {
  // The role's condition compares the tag exactly, so this does too.
  const asked = tagValue(tags, TAGS.tune);
  if (allowed === 'off' || (asked !== 'publish' && asked !== 'apply')) return 'off';
  return allowed === 'apply' ? asked : 'publish';
}
