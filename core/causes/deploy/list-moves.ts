/** One attribute of a counted block, by index. An index has no entry where the value is unset or unknown. */
export interface Column {
  /** The attribute's own name, without the blocks or the map that hold it. */
  name: string;
  before: Map<number, string>;
  after: Map<number, string>;
}

/** Attributes that items tend to share and to step through: a type or a version says little about whose it is. */
export function isSetting(attribute: string): boolean {
  return /(?:^|_)(?:type|class|version|size|ami|image|image_id|sku|tier|role|state|status|mode|runtime)$/i.test(
    attribute,
  );
}

export function isName(attribute: string): boolean {
  return /^(?:name|bucket|identifier|input)$|_name$|^(?:customer|tenant)/i.test(attribute);
}

export function isDistinct(values: Map<number, string>): boolean {
  return new Set(values.values()).size === values.size;
}

/** Whether its values could move between indexes by chance, as when numbering starts from 1 in place of 0. */
export function isWeak(column: Column): boolean {
  const shapes = new Set([...column.before.values()].map((value) => value.replace(/\d+/g, '0')));
  return isSetting(column.name) || shapes.size < 2 || !isDistinct(column.before);
}

/** The values that leave one index and turn up at another, as a map from the new index to the old. */
export function movesIn({ name, before, after }: Column): Map<number, number> {
  const holders = new Map<string, number | undefined>();
  for (const [index, value] of before) {
    const shared = holders.has(value);
    const givesUp = after.get(index) !== value;
    // A setting that several indexes share is nobody's. A name that is listed twice still moves.
    if (shared && !isName(name)) holders.set(value, undefined);
    else if (givesUp || !shared) holders.set(value, givesUp ? index : undefined);
  }
  const moves = new Map<number, number>();
  for (const [index, value] of after) {
    const holder = holders.get(value);
    if (holder !== undefined && before.get(index) !== value) moves.set(index, holder);
  }
  return moves;
}
