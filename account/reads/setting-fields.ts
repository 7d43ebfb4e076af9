import { entryOf } from '../../core/model/change.js';
import { levelsOf, type Place, type ValueType } from '../../core/model/setting-entry.js';
import { settingsAt } from '../../core/model/setting-fields.js';
import { type Fields, isList } from './fields.js';

/** Every other kind of setting is text. */
const KINDS: Partial<Record<ValueType, Fields>> = {
  number: 'number',
  duration: 'number',
  flag: 'flag',
  texts: ['text'],
  numbers: ['number'],
};

/** Adds one field. One that is listed already stays as it is. */
function withPath(fields: Fields | undefined, path: readonly string[], kind: Fields): Fields {
  const [name, ...rest] = path;
  if (name === undefined || typeof fields === 'string') return fields ?? kind;
  if (fields && isList(fields)) return [withPath(fields[0], path, kind)];
  return { ...fields, [name]: withPath(fields?.[name], rest, kind) };
}

/** These fields and those of the place's settings, so that `--save` keeps a new setting unasked. */
export function withSettings<const F extends Fields>(place: Place, own: F): F {
  let fields: Fields = own;
  for (const setting of settingsAt(place)) {
    const { type, [place]: names } = entryOf(setting);
    for (const one of [names, names?.or]) {
      const path = one && levelsOf(one, 'aws');
      if (path) fields = withPath(fields, path, KINDS[type] ?? 'text');
    }
  }
  return fields as F;
}
