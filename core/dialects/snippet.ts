import { type Change, entryOf } from '../model/change.js';
import type { Dialect } from '../model/dialect.js';
import { toolOf } from '../model/dialect.js';
import { groupBy } from '../model/lists.js';
import type { Snapshot } from '../model/snapshot.js';
import { printable } from '../text/quote.js';
import { awsCli } from './aws-cli.js';
import { cdk } from './cdk.js';
import { cloudformation } from './cloudformation.js';
import { type Edit, ownerOf } from './edit.js';
import { terraform } from './terraform.js';

const WRITERS: Record<Dialect, (edit: Edit) => string[]> = { terraform, cloudformation, cdk, cli: awsCli };

/** Some settings exist in one tool only, whatever the reader's dialect. */
function dialectFor({ setting }: Change, { dialect }: Snapshot): Dialect {
  if (setting === 'suspendedProcesses' && toolOf(dialect) !== 'terraform') return 'cli';
  const { tool } = entryOf(setting);
  return tool && tool !== toolOf(dialect) ? tool : dialect;
}

/** Writes changes in the snapshot's dialect: a diff for each resource that they touch, or commands. */
export function writeSnippet(changes: readonly Change[], snapshot: Snapshot): string {
  const placed = changes.map((change) => ({
    change,
    dialect: dialectFor(change, snapshot),
    ...ownerOf(change, snapshot),
  }));
  const sets = groupBy(placed, ({ dialect, owner, change }) =>
    JSON.stringify([dialect, owner, owner === 'group' ? '' : change.of]),
  );
  const edits = [...sets.values()].map((set) => {
    const [{ dialect, owner, name }] = set;
    return { dialect, owner, name, snapshot, changes: set.map(({ change }) => change) };
  });
  return edits
    .flatMap((edit, i) => WRITERS[edit.dialect]({ ...edit, earlier: edits.slice(0, i).flatMap((one) => one.changes) }))
    .map(printable)
    .join('\n');
}
