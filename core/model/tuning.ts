import type { Options } from '../stack/config.js';
import { TAGS, type Tags, tagValue } from './tags.js';

export const PARAMETER_ROOT = '/asg-guardrail';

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
export function tuningOf(tags: Tags | undefined, allowed: Options['tuning']): Options['tuning'] {
  // The role's condition compares the tag exactly, so this does too.
  const asked = tagValue(tags, TAGS.tune);
  if (allowed === 'off' || (asked !== 'publish' && asked !== 'apply')) return 'off';
  return allowed === 'apply' ? asked : 'publish';
}
