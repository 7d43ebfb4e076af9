import { TAGS, type Tags, tagValue } from './tags.js';

export const DIALECTS = ['terraform', 'cloudformation', 'cdk', 'cli'] as const;

/** The language that a fix is spelt in. */
export type Dialect = (typeof DIALECTS)[number];

/** The group's own tag chooses, else CloudFormation's stack tag, else the default. */
export function dialectOf(tags: Tags | undefined, fallback: Dialect): Dialect {
  const asked = tagValue(tags, TAGS.dialect)?.trim().toLowerCase();
  const chosen = DIALECTS.find((dialect) => dialect === asked);
  if (chosen) return chosen;
  return tagValue(tags, TAGS.stack) === undefined ? fallback : 'cloudformation';
}
