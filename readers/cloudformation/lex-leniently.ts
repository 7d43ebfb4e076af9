// Two things that CloudFormation's YAML 1.1 allows, and that the library has no option for:
// - The later lines of brackets and quotes need no indent, as in a `]]` under its key.
// - A bare dash in brackets is text, as in `!Join [-, [a, b]]`.
import { CST, Lexer } from 'yaml';

/** Signals from the lexer to the parser. They stand for no text. */
const SIGNALS: readonly string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];

/**
 * Adds the lexemes from `start` on. At the first bracket or quote that reaches the end of its line,
 * it stops and gives the offset where that opens.
 */
function lexUntilOpenValue(text: string, start: number, lexemes: string[]): number | undefined {
  const lexer = new Lexer().lex(text.slice(start));
  // The document is under way, so the signal that starts one is dropped.
  if (start > 0) lexer.next();
  let offset = start;
  let depth = 0;
  let opening: { offset: number; index: number } | undefined;
  for (const lexeme of lexer) {
    const isText = lexemes.at(-1) === CST.SCALAR;
    const type = isText ? undefined : CST.tokenType(lexeme);
    if (type === 'newline' && opening && opening.offset > start) {
      lexemes.length = opening.index;
      return opening.offset;
    }
    const opens = type === 'flow-seq-start' || type === 'flow-map-start';
    const closes = type === 'flow-seq-end' || type === 'flow-map-end';
    const isQuoted = type === 'single-quoted-scalar' || type === 'double-quoted-scalar';
    if (depth === 0) opening = opens || isQuoted ? { offset, index: lexemes.length } : undefined;
    if (opens) depth++;
    if (closes && depth > 0) depth--;
    // The lexer takes `-,` for a list item with empty text.
    const isBareDash = depth > 0 && lexeme === '' && lexemes.at(-2) === '-';
    if (isBareDash) lexemes.splice(-2, 2, CST.SCALAR, '-');
    else lexemes.push(lexeme);
    if (isText || !SIGNALS.includes(lexeme)) offset += lexeme.length;
  }
  return undefined;
}

/** A new lexer asks for no indent until it meets a key, so one takes over at each open value. */
export function lexLeniently(text: string): string[] {
  const lexemes: string[] = [];
  let start: number | undefined = 0;
  while (start !== undefined) start = lexUntilOpenValue(text, start, lexemes);
  return lexemes;
}
