import { TAGS, type Tags, tagValue } from './tags.js';

/** The tools that deploy a group. */
export type Tool = 'terraform' | 'cloudformation';

/** Whose names for the settings: those of AWS's API, or of a tool. */
export type Naming = 'aws' | Tool;

/**
 * The languages that a fix can be written in, each with the tool that deploys it and the names
 * that it uses. Their writers are in core/dialects.
 */
export const DIALECT_TABLE = {
  terraform: { tool: 'terraform', naming: 'terraform' },
  cloudformation: { tool: 'cloudformation', naming: 'cloudformation' },
  cdk: { tool: 'cloudformation', naming: 'cloudformation' },
  cli: { tool: undefined, naming: 'aws' },
} as const satisfies Record<string, { tool: Tool | undefined; naming: Naming }>;

export type Dialect = keyof typeof DIALECT_TABLE;

export const DIALECTS = Object.keys(DIALECT_TABLE) as [Dialect, ...Dialect[]];

export function toolOf(dialect: Dialect): Tool | undefined {
  return DIALECT_TABLE[dialect].tool;
}

/** The group's own tag chooses, else CloudFormation's stack tag, else the default. */
export function dialectOf(tags: Tags | undefined, fallback: Dialect): Dialect {
  const asked = tagValue(tags, TAGS.dialect)?.trim().toLowerCase();
  const chosen = DIALECTS.find((dialect) => dialect === asked);
  if (chosen) return chosen;
  return tagValue(tags, TAGS.stack) === undefined ? fallback : 'cloudformation';
}
