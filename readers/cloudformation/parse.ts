import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar } from 'yaml';
import type { Input } from '../input/read-text.js';
import { UserError } from '../input/user-error.js';
import { isObject } from '../json.js';
import { composeTemplate, MOST_DEPTH, TOO_DEEP } from './compose.js';

/** CloudFormation itself takes 1 MB. */
export const MOST_CHARACTERS = 8 * 1024 * 1024;
/** With every alias written out. */
export const MOST_VALUES = 2_000_000;

export type Path = readonly (string | number)[];

/** A template as plain data, with short tags written the long way. */
export interface Parsed {
  value: unknown;
  /** The line of this place or, when it is not written, of the nearest place above it. */
  lineOf(path: Path): number | undefined;
}

/** Where a value is written, and where its members are. */
interface Place {
  offset: number;
  members?: Map<string | number, Place>;
}

interface Converted {
  value: unknown;
  members?: Place['members'];
  /** How many values it holds, and how many levels, with its aliases written out. */
  size: number;
  height: number;
}

type Refuse = (offset: number, problem: string) => never;

function plainValue(text: string): unknown {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  return /^(True|TRUE|False|FALSE)$/.test(text) ? text.toLowerCase() : text;
}

/** A long text counts as many values, since an alias can repeat it. */
function fromScalar({ value, type, tag }: Scalar): Converted {
  const text = String(value ?? '');
  return { value: type === 'PLAIN' && !tag ? plainValue(text) : text, size: 1 + (text.length >> 6), height: 0 };
}

/** `!Sub x` is `Fn::Sub: x`. A tag of another tool, such as `!Rain::Embed`, becomes a function that we do not know. */
function withTag(tag: string | undefined, plain: Converted, offset: number): Converted {
  if (tag === undefined || !/^![^!]/.test(tag)) return plain;
  const name = tag === '!Ref' || tag === '!Condition' ? tag.slice(1) : `Fn::${tag.slice(1)}`;
  const members = new Map([[name, { offset, members: plain.members }]]);
  return { ...plain, value: { [name]: plain.value }, members };
}

function toData(root: ParsedNode | null | undefined, refuse: Refuse): Converted {
  const anchors = new Map<string, Converted>();

  function collect(node: ParsedNode, depth: number): Converted {
    const values = new Map<string | number, unknown>();
    const members = new Map<string | number, Place>();
    let size = 1;
    let height = 1;
    const read = (child: ParsedNode | null): Converted => {
      const converted = convert(child, depth + 1);
      size += converted.size;
      height = Math.max(height, converted.height + 1);
      if (height > MOST_DEPTH) refuse(node.range[0], TOO_DEEP);
      if (size > MOST_VALUES) refuse(node.range[0], `more than the limit of ${MOST_VALUES} values, aliases included.`);
      return converted;
    };
    const add = (key: string | number, offset: number, child: Pick<Converted, 'value' | 'members'>): void => {
      values.set(key, child.value);
      members.set(key, { offset, members: child.members });
    };
    if (isSeq<ParsedNode>(node)) {
      for (const [i, item] of node.items.entries()) add(i, item.range[0], read(item));
      return { value: [...values.values()], members, size, height };
    }
    for (const { key, value } of isMap<ParsedNode, ParsedNode | null>(node) ? node.items : []) {
      const name = isScalar(key) ? String(key.value) : '';
      const child = read(value);
      if (name !== '<<') add(name, key.range[0], child);
      for (const [merged, one] of name === '<<' ? [child.value].flat().filter(isObject).flatMap(Object.entries) : []) {
        if (!values.has(merged)) add(merged, key.range[0], { value: one });
      }
    }
    return { value: Object.fromEntries(values), members, size, height };
  }

  function convert(node: ParsedNode | null | undefined, depth: number): Converted {
    if (!node) return { value: null, size: 1, height: 0 };
    const [offset] = node.range;
    if (depth > MOST_DEPTH) refuse(offset, TOO_DEEP);
    if (isAlias(node)) return anchors.get(node.source) ?? refuse(offset, 'this alias has no anchor before it.');
    const plain = isScalar(node) ? fromScalar(node) : collect(node, depth);
    const converted = withTag(node.tag, plain, offset);
    if (node.anchor) anchors.set(node.anchor, converted);
    return converted;
  }

  return convert(root, 0);
}

/** Reads YAML or JSON, and keeps the positions. */
export function parseTemplate(input: Input): Parsed {
  const { name } = input;
  // The library does not take a lone carriage return for a line break.
  const text = input.text.replace(/\r(?!\n)/g, '\n');
  if (text.length > MOST_CHARACTERS) {
    throw new UserError(`${name}: larger than the limit of ${MOST_CHARACTERS >> 20} MiB for a template.`);
  }
  const { lines, root, fault } = composeTemplate(text);
  const refuse: Refuse = (offset, problem) => {
    throw new UserError(`${name}:${lines.linePos(offset).line}: ${problem}`);
  };
  if (fault) refuse(...fault);
  const { value, members } = toData(root, refuse);
  return {
    value,
    lineOf(path) {
      let place: Place = { offset: 0, members };
      for (const key of path) {
        const next = place.members?.get(key);
        if (!next) break;
        place = next;
      }
      return lines.linePos(place.offset).line;
    },
  };
}
