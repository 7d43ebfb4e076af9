import { writeSnippet } from '../../dialects/snippet.js';
import type { Change } from '../../model/change.js';
import type { Dialect } from '../../model/dialect.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FixDraft } from '../cause.js';

const SETTING_NAMES: Record<Dialect, string> = {
  terraform: 'desired_capacity',
  cloudformation: 'DesiredCapacity',
  cdk: 'desiredCapacity',
  cli: 'the desired capacity',
};

const IGNORE_CHANGES: FixDraft = {
  summary:
    'Or keep it as the size for a new group, and tell Terraform to ignore it afterwards. Do not use state rm and import: the next apply resets the size again.',
  snippet: 'lifecycle {\n  ignore_changes = [desired_capacity]\n}',
};

/** How to stop deploys from writing the size. `written` is the size in the code, if it is known. */
export function leaveSizeOutFixes(snapshot: Snapshot, written: number | undefined): FixDraft[] {
  const { dialect, origin } = snapshot;
  const summary = `Remove ${SETTING_NAMES[dialect]} from the ${dialect === 'cli' ? 'deploy' : 'code'}. A deploy then does not change the size, and a new group starts at its minimum.`;
  const changes: Change[] = [{ setting: 'desiredCapacity', from: written ?? null, to: null }];
  // No edit changes a live group's history, so there the edit is shown and cannot be tried.
  const edit =
    origin === 'account' ? { snippet: dialect === 'cli' ? '' : writeSnippet(changes, snapshot) } : { changes };
  return [{ summary, ...edit }, ...(dialect === 'terraform' ? [IGNORE_CHANGES] : [])];
}
