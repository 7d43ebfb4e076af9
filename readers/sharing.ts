import { known } from '../core/model/fact.js';
import { groupBy } from '../core/model/lists.js';
import type { Snapshot } from '../core/model/snapshot.js';

/** Tells each snapshot of one file which groups launch from the same template code. */
export function linkTemplateUsers(snapshots: readonly Snapshot[]): void {
  const uses = snapshots.flatMap((snapshot) =>
    snapshot.launch.sources.filter(({ code }) => code !== undefined).map((source) => ({ snapshot, source })),
  );
  for (const same of groupBy(uses, ({ source }) => source.code).values()) {
    const users = same.map(({ snapshot, source }) => ({
      group: snapshot.subject.group ?? '',
      version: source.ref.version,
    }));
    for (const { snapshot, source } of same) {
      snapshot.templateUsers = { ...snapshot.templateUsers, [source.key]: known(users) };
    }
  }
}
