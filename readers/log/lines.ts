/** Colour codes, also as they look once a web page or a log store has lost or written out the escape character. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the escape character is what it removes
const COLOUR = /\u001b\[[\d;?]{0,30}[A-Za-z]|(?:\^\[|␛|\ufffd|\\033|\\x1b|\\e)?\[\d{1,2}(?:;\d{1,3}){0,4}m/g;

const CLOCK = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[AP]M\b| UTC)?(?: ?[+-]\d\d:?\d\d)?`;
const DATE = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} {1,2}\d{1,2} )`;
const LEVEL = '(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|STD(?:OUT|ERR))';

/** What CI systems, loggers and mail readers put before each line. */
const PREFIXES = [
  // `gh run view --log` starts with the job and the step.
  String.raw`[^\t]{1,80}\t[^\t]{1,80}\t(?=\d{4}-\d\d-\d\dT)`,
  String.raw`\[?${DATE}?${CLOCK}\]?:?`,
  String.raw`\[${LEVEL} ?\]|${LEVEL}(?= )|##\[\w{1,10}\]|::error::`,
  // Terragrunt names the module and the tool, and Docker Compose the container.
  String.raw`(?:\[[^\]]{1,100}\] )?(?:terraform|tofu):(?= |$)|[\w.-]{1,60}[-_]\d{1,3} {1,40}\|`,
  // Terraform's gutter, also as Windows code pages show it.
  '[^│]{0,100}│(?![^│]{0,400}│)|[│╷|>]|â”‚|Γöé',
];
const PREFIX = new RegExp(String.raw`^(?:\s{0,200}(?:${PREFIXES.join('|')})){1,6}`);

const ESCAPE = /\\(?:u([\da-fA-F]{4})|([nrt"'\\/]))/g;
const ESCAPED: Partial<Record<string, string>> = { n: '\n', r: '', t: '\t' };
/** An event in an SNS message in an SQS message in a log line. */
const MOST_ESCAPINGS = 4;

/** The place before each field of JSON, or of a Python or Go value, that is printed on one line. */
const BEFORE_FIELD =
  /(?<=[,{])(?= ?(?:["'][\w .@-]{1,40}["'] ?:|(?:[A-Z][a-z]{1,20}){0,3}(?:Id|Ids|Name|Code|Message|Time|Description|Details|Cause|Progress): ))|(?<=": ?")(?= {0,8}# )/;

/** A row of `aws --output table` with a field's name and its value. */
const FIELD_ROW = /^\|{2,4} {1,4}([A-Z][A-Za-z]{1,40}) {0,60}\|([^|]{1,4000})\|{2,4}$/;

function unescaped(line: string): string {
  let text = line;
  for (let round = 0; round < MOST_ESCAPINGS && /\\(?:["n]|u[\da-fA-F]{4})/.test(text); round++) {
    text = text.replace(ESCAPE, (_all, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
    );
  }
  return text;
}

/** The lines that one line of input holds: escaped text and one-line JSON hold several. */
function unfolded(line: string): string[] {
  const split = (one: string): string[] => (/\{|["']:/.test(one) ? one.split(BEFORE_FIELD) : [one]);
  return line.includes('\\') ? unescaped(line).split('\n').flatMap(split) : split(line);
}

/**
 * The lines of pasted text without colours, timestamps and gutters, with JSON spread one field to a line.
 * Broken and cut-off JSON is what people paste, so none of it is parsed.
 */
export function* plainLines(text: string): Generator<string> {
  for (const [, line = ''] of text.matchAll(/([^\r\n]*)(?:\r*\n|\r+|$)/g)) {
    for (const part of unfolded(line))
      yield part.replace(COLOUR, '').replace(FIELD_ROW, '$1: $2').replace(PREFIX, '').trim();
  }
}
