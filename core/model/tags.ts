/** Tags on a group that steer the guardrail. */
export const TAGS = {
  /** terraform, cloudformation, cdk or cli: how fixes are written. */
  dialect: 'asg-guardrail:dialect',
  /** Cause ids to leave out, separated by spaces or commas, or "all". */
  ignore: 'asg-guardrail:ignore',
  /** publish or apply: the group's half of the opt-in to tuning. */
  tune: 'asg-guardrail:tune',
  /** A name for the published waits that stays when the group is replaced. */
  tuneKey: 'asg-guardrail:tune-key',
  /** Set by CloudFormation. */
  stack: 'aws:cloudformation:stack-name',
  logicalId: 'aws:cloudformation:logical-id',
} as const;

export type Tags = Record<string, string>;

export function tagValue(tags: Tags | undefined, key: string): string | undefined {
  return tags && Object.hasOwn(tags, key) ? tags[key] : undefined;
}

/** Whether the ignore tag covers this cause or, with no cause given, the whole group. */
export function isIgnored(tags: Tags | undefined, cause?: string): boolean {
  const words =
    tagValue(tags, TAGS.ignore)
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  return words.some((word) => word === 'all' || word === 'true' || word === cause);
}
