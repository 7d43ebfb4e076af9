import { dig, isObject, member } from '../json.js';

export const MAKE_PLAN = 'terraform plan -out tfplan && terraform show -json tfplan > plan.json';

const REFUSALS = {
  errored: `Terraform could not finish this plan, so it is incomplete. Fix the error that it printed, then run: ${MAKE_PLAN}`,
  state: `this is Terraform state, not a plan. Run: ${MAKE_PLAN}`,
  validation: `this is the output of "terraform validate -json", not a plan. "asg-guardrail explain" reads its errors. For a plan, run: ${MAKE_PLAN}`,
  stream: `this is the log that "terraform plan -json" prints, and it has no values. Run: ${MAKE_PLAN}`,
  source: `this is Terraform source, not a plan. In its folder, run: ${MAKE_PLAN}`,
  other: `this is Terraform output, but not a plan. Run: ${MAKE_PLAN}`,
  newer: 'this plan has a format newer than 1.x. Update asg-guardrail.',
};

export type TerraformKind = 'plan' | keyof typeof REFUSALS;

function isSource(value: unknown): boolean {
  const blocks = ['resource', 'module', 'provider', 'terraform'];
  return member(value, 'Resources') === undefined && blocks.some((key) => isObject(member(value, key)));
}

/** What Terraform or OpenTofu wrote this JSON as, if either did. */
export function terraformKind(value: unknown): TerraformKind | undefined {
  const has = (key: string): boolean => member(value, key) !== undefined;
  const logger = member(value, '@module') ?? dig(value, 0, '@module');
  if (logger === 'terraform.ui' || logger === 'tofu.ui') return 'stream';
  if (has('lineage') && has('serial')) return 'state';
  const format = member(value, 'format_version');
  if (typeof format !== 'string') {
    if (has('terraform_version')) return 'other';
    if (!has('resource_changes')) return isSource(value) ? 'source' : undefined;
  }
  if (has('valid') || has('diagnostics')) return 'validation';
  if (member(value, 'errored') === true) return 'errored';
  if (has('planned_values') || has('resource_changes')) return /^[01]\b/.test(String(format ?? 1)) ? 'plan' : 'newer';
  // With no state, "terraform show -json" prints only the format's version.
  return has('values') || Object.keys(value as object).length === 1 ? 'state' : 'other';
}

export function refusalOf(kind: Exclude<TerraformKind, 'plan'>): string {
  return REFUSALS[kind];
}
