import { Composer, isScalar, LineCounter, type ParsedNode, Parser } from 'yaml';

export const MOST_DEPTH = 200;
export const TOO_DEEP = `nested deeper than the limit of ${MOST_DEPTH} levels.`;

/**
 * In YAML 1.1 the later lines of brackets and quotes need no indent, as in a `]]` that closes a `!Join` under its key.
 * The library has no option for that, so two private steps of its lexer are told that any indent will do there.
 */
function allowAnyIndent(parser: Parser): void {
  const { lexer } = parser as unknown as { lexer: Record<string, unknown> };
  for (const step of ['parseFlowCollection', 'parseQuotedScalar']) {
    const strict = lexer[step] as () => Generator<string, unknown>;
    lexer[step] = function* (): Generator<string, unknown> {
      const { indentNext } = lexer;
      lexer.indentNext = 0;
      const next = yield* strict.call(lexer);
      lexer.indentNext = indentNext;
      return next;
    };
  }
}

/** YAML 1.1 also takes a bare dash in brackets for text, as in `!Join [-, [a, b]]`. */
const BARE_DASH = /((?:!|Fn::)(?:Join|Split):?\s{0,99}\[\s{0,99})-,/g;

interface Composed {
  lines: LineCounter;
  root?: ParsedNode | null;
  fault?: [offset: number, problem: string];
}

function compose(text: string, adjust?: (parser: Parser) => void): Composed {
  const lines = new LineCounter();
  const parser = new Parser(lines.addNewLine);
  adjust?.(parser);
  const faulty = (offset: number, problem: string): Composed => ({ lines, fault: [offset, problem] });
  // The failsafe schema keeps 1.10 and 012 as text. The check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, strict: false });
  const documents = [...composer.compose(parser.parse(text))];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error?.code === 'RESOURCE_EXHAUSTION') return faulty(error.pos[0], TOO_DEEP);
  if (error) {
    // Past a colon, a quote or a backslash, the library's message can repeat the file's own text.
    const reason = error.message
      .split(/[:"\\]/, 1)[0]
      ?.trim()
      .slice(0, 100);
    return faulty(error.pos[0], `not valid YAML or JSON (${reason}). Mend it there, and check that it is whole.`);
  }
  const [first, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value);
  if (second) return faulty(second.range[0], 'a second YAML document starts here. Give each its own file.');
  return { lines, root: first?.contents };
}

/** What a paste from a web page leaves behind. The library reports these far from where they are. */
const PASTE_MARKS: [RegExp, string][] = [
  [/^(\u00a0|[ \w-]{1,200}:?\u00a0)/m, 'this line has a no-break space. Replace each with a plain space.'],
  [/^```/m, 'this line is a Markdown fence. Remove it, and the one at the end.'],
];

/** The library reads YAML 1.2, and CloudFormation reads 1.1. Only a file that the library refuses is read leniently. */
export function composeTemplate(text: string): Composed {
  const strict = compose(text);
  if (!strict.fault || strict.fault[1] === TOO_DEEP) return strict;
  const lenient = compose(text.replace(BARE_DASH, '$1"-",'), allowAnyIndent);
  if (!lenient.fault) return lenient;
  const [mark, problem = ''] = PASTE_MARKS.find(([pattern]) => pattern.test(text)) ?? [];
  // The strict reading stops nearer to a bracket or a quote that was left open.
  return mark ? { ...strict, fault: [text.search(mark), problem] } : strict;
}
