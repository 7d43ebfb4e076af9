import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar } from 'yaml';
import { MOST_NESTING, problemAt, TOO_DEEP } from '../input/problems.js';
import type { Input } from '../input/read-text.js';
import { isObject } from '../json.js';
import { composeTemplate } from './compose.js';
import {
  type Members,
  MOST_VALUES,
  type Parsed,
  type Place,
  TOO_MANY_VALUES,
  templateText,
  toParsed,
} from './parsed.js';
import { addMember, refuseLostSettings } from './repeated-keys.js';

interface Converted {
  value: unknown;
  members?: Members;
  /** How many values it holds, and how many levels, with its aliases written out. */
  size: number;
  height: number;
}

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
  const members = new Map([[name, { offset, value: plain.value, members: plain.members }]]);
  return { ...plain, value: { [name]: plain.value }, members };
}

const STRAY_TEXT =
  'a comment or other stray text here would be read as part of a key or a value. Remove it. In YAML, a comment starts with #.';

/** In brackets, YAML joins a `//` comment to the key or the value beside it, which is then lost. */
function refuseStrayText(input: Input, node: ParsedNode | null, role: 'key' | 'value'): void {
  if (!isScalar(node) || node.type !== 'PLAIN') return;
  const written = input.text.slice(node.range[0], node.range[1]);
  // A value with no space or quote, such as /* or /*/GET, is a path.
  const hasComment = /(^\d*|^true|^false|\s)\/[/*]/.test(written) && /[\s"]/.test(written);
  const hasQuoted = role === 'key' ? /["“”]/.test(written) : /\n[ \t]*"/.test(written);
  if (hasComment || hasQuoted) throw problemAt(input, node.range[0], STRAY_TEXT);
}

/** The members that `<<` brings in. */
function mergedEntries(value: unknown): [string, unknown][] {
  return [value].flat().filter(isObject).flatMap(Object.entries);
}

function toData(input: Input, root: ParsedNode | null | undefined): Converted {
  const anchors = new Map<string, Converted>();

  function collect(node: ParsedNode, depth: number): Converted {
    const members: Members = new Map();
    const inBrackets = 'flow' in node && node.flow;
    let size = 1;
    let height = 1;
    const read = (child: ParsedNode | null, offset: number): Place => {
      if (inBrackets) refuseStrayText(input, child, 'value');
      const converted = convert(child, depth + 1);
      size += converted.size;
      height = Math.max(height, converted.height + 1);
      if (height > MOST_NESTING) throw problemAt(input, node.range[0], TOO_DEEP);
      if (size > MOST_VALUES) throw problemAt(input, node.range[0], TOO_MANY_VALUES);
      return { offset, value: converted.value, members: converted.members };
    };
    if (isSeq<ParsedNode>(node)) {
      for (const [i, item] of node.items.entries()) members.set(i, read(item, item.range[0]));
      return { value: Array.from(members.values(), ({ value }) => value), members, size, height };
    }
    const values = new Map<string, unknown>();
    const merged: Members = new Map();
    for (const { key, value } of isMap<ParsedNode, ParsedNode | null>(node) ? node.items : []) {
      if (inBrackets) refuseStrayText(input, key, 'key');
      const name = isScalar(key) ? String(key.value) : '';
      const place = read(value, key.range[0]);
      if (name !== '<<') {
        values.set(name, place.value);
        addMember(members, name, place);
        continue;
      }
      for (const [mergedName, one] of mergedEntries(place.value)) {
        size += 1;
        if (values.has(mergedName)) continue;
        values.set(mergedName, one);
        merged.set(mergedName, { offset: place.offset, value: one });
      }
    }
    return { value: Object.fromEntries(values), members: new Map([...merged, ...members]), size, height };
  }

  function convert(node: ParsedNode | null | undefined, depth: number): Converted {
    if (!node) return { value: null, size: 1, height: 0 };
    const [offset] = node.range;
    if (depth > MOST_NESTING) throw problemAt(input, offset, TOO_DEEP);
    if (isAlias(node)) {
      const anchored = anchors.get(node.source);
      if (!anchored) throw problemAt(input, offset, 'this alias has no anchor before it.');
      return anchored;
    }
    const plain = isScalar(node) ? fromScalar(node) : collect(node, depth);
    const converted = withTag(node.tag, plain, offset);
    if (node.anchor) anchors.set(node.anchor, converted);
    return converted;
  }

  return convert(root, 0);
}

/** Reads a YAML template, and keeps the positions. */
export function parseTemplate(file: Input): Parsed {
  const input = templateText(file);
  const root = { offset: 0, ...toData(input, composeTemplate(input)) };
  refuseLostSettings(input, root);
  return toParsed(input, root);
}
