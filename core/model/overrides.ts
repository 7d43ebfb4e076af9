import type { ChangeOf } from './change.js';
import type { Override, Source } from './launch.js';

/** What a change does to one override. It has no `before` when it is added, and no `after` when it is removed. */
export interface OverrideEdit {
  before?: Override;
  after?: Override;
}

/** A new type takes the place and the weight of one that goes. Any more go last, with the last one's weight. */
export function overrideEdits(source: Source | undefined, change: ChangeOf<'instanceTypes'>): OverrideEdit[] {
  const [from, to] = [change.from ?? [], change.to ?? []];
  const old = from.map((type, position) => source?.overrides?.find((one) => one.type === type) ?? { position, type });
  const added = to.filter((type) => !from.includes(type));
  const edits = old.map((before): OverrideEdit => {
    const type = to.find((one) => one === before.type) ?? added.shift();
    return { before, after: type === undefined ? undefined : { ...before, type } };
  });
  return [...edits, ...added.map((type) => ({ after: { position: 0, ...old.at(-1), type } }))];
}

export function overridesAfter(source: Source | undefined, change: ChangeOf<'instanceTypes'>): Override[] {
  return overrideEdits(source, change).flatMap(({ after }) => after ?? []);
}
