import { type Change, entryOf } from '../model/change.js';
import { DIALECT_TABLE, type Dialect } from '../model/dialect.js';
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
function dialectFor({ setting }: Change, { dialect, origin }: Snapshot): Dialect {
  if (setting === 'suspendedProcesses' && origin !== 'plan') return 'cli';
  const { tool } = entryOf(setting);
  return tool && tool !== DIALECT_TABLE[dialect].tool ? tool : dialect;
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
  return [...sets.values()]
    .flatMap((set) => {
      const [{ dialect, owner, name }] = set;
      return WRITERS[dialect]({ dialect, owner, name, snapshot, changes: set.map(({ change }) => change) });
    })
    .map(printable)
    .join('\n');
}
