import { type Change, entryOf } from '../../core/model/change.js';
import type { Place, ValueType, ValueTypes } from '../../core/model/setting-entry.js';
import { type ReadFields, readFields, type SpecialFields } from '../../core/model/setting-fields.js';
import { type Cell, isSet, isUnknown, scalarOf } from './cell.js';
import { linkImage, linkKeyPair, linkKmsKey, linkPlacement, linkProfile } from './links.js';
import type { Reading, Target } from './reading.js';

type Parser<T> = (r: Reading, cell: Cell, target: Target) => T | undefined;

/** Part of a list would read as a shorter list, so it is read whole or not at all. */
function list<T>(parse: Parser<T>): Parser<T[]> {
  return (r, cell, target) => {
    const cells = r.items(cell, target).filter((item) => scalarOf(item)?.trim() !== '');
    const values = cells.flatMap((item) => parse(r, item, target) ?? []);
    return values.length === cells.length ? values : [];
  };
}

const text: Parser<string> = (r, cell, target) => r.text(cell, target);
const number: Parser<number> = (r, cell, target) => r.number(cell, target);

const PARSERS: { [T in ValueType]: Parser<ValueTypes[T]> } = {
  text,
  number,
  flag: (r, cell, target) => r.flag(cell, target),
  duration: (r, cell, target) => r.seconds(cell, target),
  texts: list(text),
  numbers: list(number),
  image: linkImage,
  keyPair: linkKeyPair,
  profile: linkProfile,
  placementGroup: linkPlacement,
  kmsKey: linkKmsKey,
};

/** What is at the path. A list on the way gives a cell for each of its items. */
function cellsAt(r: Reading, cell: Cell, [name, ...rest]: readonly string[]): Cell[] {
  if (name === undefined) return [cell];
  const blocks = r.items(cell);
  return (blocks.length > 0 ? blocks : [cell]).flatMap((block) => cellsAt(r, r.at(block, name), rest));
}

/**
 * The settings of a place in this block, with the fields that the caller read itself.
 * `holder` names the launch source, hook or device that the block is.
 */
export function readSettings<P extends Place, Own>(
  r: Reading,
  place: P,
  block: Cell,
  own: Own & SpecialFields<P>,
  holder: Pick<Change, 'of' | 'device'> = {},
): ReadFields<P> & Own {
  const fields = readFields(place, 'cloudformation', (setting, paths) => {
    const cells = paths.flatMap((path) => cellsAt(r, block, path));
    for (const one of cells.filter(({ gap }) => gap && cells.length > 1)) r.miss(one);
    const cell = cells.find(scalarOf) ?? cells.find(isSet) ?? cells.find(isUnknown) ?? cells[0];
    return cell && PARSERS[entryOf(setting).type](r, cell, { setting, ...holder });
  });
  return { ...fields, ...own };
}
