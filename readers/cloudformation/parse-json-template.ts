import { createScanner, type Node, parseTree } from 'jsonc-parser';
import { refuseLargeJson } from '../input/json-size.js';
import { JsonSyntaxError, scanJson, TEXT_FOLLOWS } from '../input/parse-json.js';
import { problemAt } from '../input/problems.js';
import type { Input } from '../input/read-text.js';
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

const OPTIONS = { allowTrailingComma: true };

/** Puts spaces in place of `#` comments, so that offsets hold. The library knows the other kinds. */
function blankHashComments(text: string): string {
  const scanner = createScanner(text, true);
  let blanked = '';
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const start = scanner.getTokenOffset();
    if (text[start] !== '#') continue;
    const lineBreak = text.indexOf('\n', start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    blanked += text.slice(blanked.length, start) + ' '.repeat(end - start);
    scanner.setPosition(end);
  }
  return blanked + text.slice(blanked.length);
}

function refuseTextAfter(input: Input, end: number): void {
  const scanner = createScanner(input.text, true);
  scanner.setPosition(end);
  scanner.scan();
  const next = scanner.getTokenOffset();
  if (next < input.text.length) throw new JsonSyntaxError(problemAt(input, next, TEXT_FOLLOWS).message);
}

function placesOf(input: Input, root: Node): Place {
  let count = 0;

  function convert(node: Node, offset: number): Place {
    if (++count > MOST_VALUES) throw problemAt(input, offset, TOO_MANY_VALUES);
    if (!node.children) return { value: node.value, offset };
    if (node.type === 'array') {
      const items = node.children.map((item) => convert(item, item.offset));
      return { value: items.map(({ value }) => value), offset, members: new Map(items.entries()) };
    }
    const members: Members = new Map();
    for (const property of node.children) {
      const [key, value] = property.children as [Node, Node];
      addMember(members, key.value, convert(value, key.offset));
    }
    const entries = Array.from(members, ([key, { value }]) => [key, value]);
    return { value: Object.fromEntries(entries), offset, members };
  }

  return convert(root, 0);
}

/** Reads a JSON template, which may have comments and trailing commas, and keeps the positions. */
export function parseJsonTemplate(file: Input): Parsed {
  const input = { name: file.name, text: blankHashComments(templateText(file).text) };
  refuseLargeJson(input, MOST_VALUES);
  // The library builds a tree from broken text too, and to any depth, so the text is checked first.
  refuseTextAfter(input, scanJson(input, 0, OPTIONS));
  const root = placesOf(input, parseTree(input.text, [], OPTIONS) as Node);
  refuseLostSettings(input, root);
  return toParsed(input, root);
}
