import { Composer, CST, type Document, Lexer, Parser, visit } from 'yaml';
import { MOST_NESTING, problemAt, TOO_DEEP } from './problems.js';
import type { Input } from './read-text.js';
import { UserError } from './user-error.js';

/** The YAML parser is about a hundred times slower than JSON's, and takes far more memory. */
export const MOST_YAML_BYTES = 16 * 1024 * 1024;
/** How often anchored values may be used, with the aliases inside them multiplied out. */
const MOST_ALIASES = 1000;

/** Each word, mark, indent and line break is one, and can take 1 KB. A template of 1 MB has about 250,000. */
const MOST_TOKENS = 750_000;
/** A document costs as much as this many tokens. */
const DOCUMENT_TOKENS = 50;

/** The tokens read so far. Files that are held together share one. */
export interface TokenCount {
  tokens: number;
}

/** The parser's tokens. Building values from them recurses, so depth is checked first. */
function* tokensOf(input: Input, lexemes: Iterable<string>, count: TokenCount): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of lexemes) {
    count.tokens += lexeme === CST.DOCUMENT ? DOCUMENT_TOKENS : 1;
    if (count.tokens > MOST_TOKENS)
      throw new UserError(`${input.name}: more than the limit of ${MOST_TOKENS} YAML tokens. Give it as JSON.`);
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > MOST_NESTING + 2) throw problemAt(input, parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

/** The library makes an Error for each fault. In a broken file, their stack traces can take gigabytes. */
export function documentsOf(
  input: Input,
  composer: Composer,
  lexemes: Iterable<string> = new Lexer().lex(input.text),
  count: TokenCount = { tokens: 0 },
): Document.Parsed[] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return [...composer.compose(tokensOf(input, lexemes, count))];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The AWS CLI leaves an id such as 012345678901 unquoted. A number is one only if JSON would write it so. */
function keepIdsAsText(document: Document): void {
  visit(document, {
    Scalar(_key, node) {
      const isNumber = /^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,20}(?:e[+-]\d{1,3})?)?$/.test(node.source ?? '');
      if (typeof node.value === 'number' && !isNumber) node.value = node.source;
    },
  });
}

function dataOf(input: Input, document: Document.Parsed): unknown {
  const [error] = document.errors;
  if (error)
    throw problemAt(input, error.pos[0], 'not valid YAML or JSON here. Fix this line, or save the output again.');
  keepIdsAsText(document);
  let aliases = 0;
  visit(document, {
    Alias(_key, alias, path) {
      const at = alias.range?.[0] ?? 0;
      if (++aliases > MOST_ALIASES) throw problemAt(input, at, `more YAML aliases than the limit of ${MOST_ALIASES}.`);
      if (path.some((node) => 'anchor' in node && node.anchor === alias.source)) {
        throw problemAt(input, at, 'this YAML alias is inside the value that it names. Write the value out.');
      }
    },
  });
  try {
    return document.toJS({ maxAliasCount: MOST_ALIASES });
  } catch {
    const problem = `a YAML alias has no anchor, or aliases expand past the limit of ${MOST_ALIASES}. Write the values out.`;
    throw problemAt(input, document.range[0], problem);
  }
}

/** The documents of `aws --output yaml` or `yaml-stream`. The core schema keeps timestamps as text. */
export function parseYaml(input: Input, count?: TokenCount): unknown[] {
  if (input.text.length > MOST_YAML_BYTES) {
    throw new UserError(
      `${input.name}: not JSON, and over the limit of ${MOST_YAML_BYTES >> 20} MiB for YAML. Save it with --output json.`,
    );
  }
  // The check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'core', uniqueKeys: false, logLevel: 'silent' });
  const values = documentsOf(input, composer, undefined, count).map((document) => dataOf(input, document));
  return values.filter((value) => value !== null);
}
