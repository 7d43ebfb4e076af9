import { Composer, isScalar, type ParsedNode } from 'yaml';
import { documentsOf } from '../input/parse-yaml.js';
import { FENCE, problemAt } from '../input/problems.js';
import type { Input } from '../input/read-text.js';
import { lexLeniently } from './lex-leniently.js';

interface Composed {
  root?: ParsedNode | null;
  fault?: [offset: number, problem: string];
}

function compose(input: Input, lexemes?: Iterable<string>): Composed {
  // The failsafe schema keeps 1.10 and 012 as text. The check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, strict: false });
  const documents = documentsOf(input, composer, lexemes);
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    // Past a colon, a quote or a backslash, the library's message can repeat the file's own text.
    const [words = ''] = error.message.split(/[:"\\]/, 1);
    const reason = words.trim().slice(0, 100);
    const problem = `not valid YAML or JSON (${reason}). Fix it there, and check that it is whole.`;
    return { fault: [error.pos[0], problem] };
  }
  const [first, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value);
  if (!second) return { root: first?.contents };
  return { fault: [second.range[0], 'a second YAML document starts here. Give each its own file.'] };
}

/** What a paste from a web page leaves behind. The library reports these far from where they are. */
const PASTE_MARKS: [RegExp, string][] = [
  [/^(\u00a0|[ \w-]{1,200}:?\u00a0)/m, 'this line has a no-break space. Replace each with a plain space.'],
  [/^```/m, FENCE],
];

/** The library reads YAML 1.2, and CloudFormation 1.1. What the library refuses gets a second try. */
export function composeTemplate(input: Input): ParsedNode | null | undefined {
  const strict = compose(input);
  if (!strict.fault) return strict.root;
  const lenient = compose(input, lexLeniently(input.text));
  if (!lenient.fault) return lenient.root;
  for (const [mark, problem] of PASTE_MARKS) {
    const offset = input.text.search(mark);
    if (offset >= 0) throw problemAt(input, offset, problem);
  }
  // The strict reading stops nearer to a bracket or a quote that was left open.
  throw problemAt(input, ...strict.fault);
}
