import type { ChangeOf } from './change.js';
import type { Override, Source } from './launch.js';

/** What a change does to one override. It has no `before` when it is added, and no `after` when it is removed. */
export interface OverrideEdit {
  before?: Override;
  after?: Override;
}

/** A new type takes the place and the weight of one that goes. Any more follow the type before them, with its weight. */
export function overrideEdits(source: Source | undefined, change: ChangeOf<'instanceTypes'>): OverrideEdit[] {
  const [from, to] = [change.from ?? [], change.to ?? []];
  const old = from.map((type, position) => source?.overrides?.find((one) => one.type === type) ?? { position, type });
  const added = to.filter((type) => !from.includes(type));
  const edits = old.map((before): OverrideEdit => {
    const type = to.find((one) => one === before.type) ?? added.shift();
    return { before, after: type === undefined ? undefined : { ...before, type } };
  });
  for (const type of added) {
    const previous = to[to.indexOf(type) - 1];
    const index = edits.findIndex(({ after }) => after !== undefined && after.type === previous);
    edits.splice(index + 1, 0, { after: { position: 0, ...(edits[index]?.after ?? old[0]), type } });
  }
  return edits;
}

export function overridesAfter(source: Source | undefined, change: ChangeOf<'instanceTypes'>): Override[] {
  return overrideEdits(source, change).flatMap(({ after }) => after ?? []);
}
