// Of two keys with one name only the last counts, so a setting or a whole group can drop out unseen.
import { lineFinder, problemAt } from '../input/problems.js';
import type { Input } from '../input/read-text.js';
import { member } from '../json.js';
import type { Members, Path, Place } from './parsed.js';
import { TYPES } from './resources.js';

const SECTIONS: readonly unknown[] = ['Resources', 'Parameters', 'Mappings', 'Conditions', 'Transform'];
const READ_TYPES: readonly unknown[] = Object.values(TYPES);
/** Keys that people use for remarks. */
const REMARK = /^(Description|ConstraintDescription|_*comment|\/\/.*|#.*)$/i;

export function addMember(members: Members, key: string, place: Place): void {
  const earlier = members.get(key);
  if (earlier) {
    const isSame = JSON.stringify(earlier.value) === JSON.stringify(place.value);
    place.replaces = isSame ? earlier.replaces : earlier.offset;
  }
  members.set(key, place);
}

function canHoldSetting(path: Path, parent: Place): boolean {
  const [section, , attribute] = path;
  if (path.length === 1) return SECTIONS.includes(section);
  if (REMARK.test(String(path.at(-1)))) return false;
  if (section !== 'Resources' || path.length !== 3 || attribute === 'Type') return true;
  // A loop has no Type, and may hold any resource.
  const type = member(parent.value, 'Type');
  return type === undefined || READ_TYPES.includes(type);
}

/** A key that is repeated where no check looks, or with the same value, does no harm. */
export function refuseLostSettings(input: Input, parent: Place, above: Path = []): void {
  for (const [key, place] of parent.members ?? []) {
    if (!place.members && place.replaces === undefined) continue;
    const path = [...above, key];
    if (!canHoldSetting(path, parent)) continue;
    if (place.replaces !== undefined) {
      const line = lineFinder(input.text)(place.replaces);
      const problem = `this key is also on line ${line}, with another value. Keep one of the two.`;
      throw problemAt(input, place.offset, problem);
    }
    refuseLostSettings(input, place, path);
  }
}
