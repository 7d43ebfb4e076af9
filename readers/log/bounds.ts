// Where a message starts and ends among the text around it. That text may hold secrets, so a quotation takes a
// neighbouring line only on clear signs of wrapping.
import { flat, HARD_BREAK } from './entries.js';
import { CLOSER } from './hits.js';

/** No message of AWS's reaches further than this from the words that match. */
export const REACH = 600;

/** What tools print just before AWS's own words. */
const LEAD_IN =
  /(?:Status ?(?:Reason|Message)|RollbackReason|\b[mM]essage|"detail)["']?(?: ?: ?|>)["']?|\bMessage=|\): (?:Failed|Cancelled): |Last scaling activity: |AsgInstanceLaunchFailures: |\b[A-Z]\w{1,60} operation(?: \([^)]{1,40}\))?: |api error |capacity satisfied: /g;

/** What ends other text on a message's own line: a label, a quotation mark, a setting, or prose in another script. */
const OTHER_TEXT =
  /(?<![a-z][A-Z][\w.]{0,60}|Reason|Action|example|state|Interface): |(?:^|[ =(])"(?=[A-Z'])|\S=[^\s"]{1,600} |[^ -~…]/g;

/** How AWS's sentences and error codes begin. */
const OPENER =
  /(?<![^\s"(])(?:(?:The|This|There|Your?|We|An?|No|Not|One|In order|Value|Could|Cannot|Unable|Invalid|Instance|Volume|Security|Cluster|Dedicated|Enhanced|Waiting|Received|Failed|Need|Non|Blocked|timeout while|AMI|EC2|EBS|VPC)\b|\d{1,6} instance|'\S|[A-Z][a-z]{1,20}\.?[A-Z][\w.]{1,60}(?::| -) )/;

/** Where a person's words run straight into a message: "and then I get The key pair ...". */
const RUN_IN = /[a-z,] (?=(?:The|This|There|Your?|We|An?|No|Not|One|Could|Cannot|Unable) [a-z])/g;
/** Auto Scaling puts "Could not launch Spot Instances." before the reason. */
const SENTENCE_END = /(?<!Could not launch [\w-]{4,9} Instances)[.!?]['")]?(?: |$)/g;

const LINE_END = /[\n\f]/;
/** A line that ends so is in the middle of a sentence. */
const UNFINISHED =
  /(?:,| -|\b(?:an?|the|of|in|to|for|and|or|is|are|not|by|with|your|you|that|than|have|be|while|Auto))$/;
/** What tools print just after AWS's words. */
const TRAILER =
  /"(?:[,}\])]|$| \w{1,40}=)|',$|<\/|\(Service: |,? status code: \d|,? Request ?I[Dd]: | Most recent activity:|[^ -~…\n]/m;

function lastEnd(pattern: RegExp, text: string): number | undefined {
  const match = [...text.matchAll(pattern)].at(-1);
  return match && match.index + match[0].length;
}

/** Whether these lines fill their width, as all but the last line of a wrapped paragraph do. */
function areFull(lines: string[]): boolean {
  const width = Math.max(...lines.map(({ length }) => length));
  return lines.slice(1, -1).every((line, i) => line.length + (lines[i + 2]?.split(' ')[0]?.length ?? 0) > width * 0.7);
}

/** Whether the text is one run of wrapped prose, from a part of its first line to a part of its last. */
export function isWrapped(text: string): boolean {
  return !text.includes(HARD_BREAK) && areFull(text.split('\n'));
}

export interface Start {
  read: number;
  quote: number;
  /** What is before the message on its line: a tool's label, a person's words, or neither. */
  follows?: 'label' | 'prose';
}

/** Where the sentence that has a match at `at` starts, no earlier than `from`. */
function sentenceStart(text: string, from: number, at: number): number {
  const before = flat(text.slice(from, at));
  const ahead = flat(text.slice(at, at + 30));
  // A word with a capital, after words with none, opens a sentence too.
  if (/ [a-z]{1,20},? $/.test(before) && /^[A-Z][a-z]{1,20} [a-z]/.test(ahead)) return at;
  const runIn = lastEnd(RUN_IN, before + (/^\S* ?\S?/.exec(ahead)?.[0] ?? '')) ?? 0;
  return Math.min(at, from + Math.max(runIn, lastEnd(SENTENCE_END, before) ?? 0));
}

/** Where the message that has a match at `at` starts: for the catalogue to read, and for a quotation. */
export function startOf(text: string, at: number, floor: number, isKnown: boolean): Start {
  const near = Math.max(floor, at - REACH);
  const from = near + text.slice(near, at).lastIndexOf(HARD_BREAK) + 1;
  const before = text.slice(from, at);
  const leadIn = lastEnd(LEAD_IN, flat(before));
  if (leadIn !== undefined && isWrapped(before.slice(leadIn)))
    return { read: from + leadIn, quote: from + leadIn, follows: 'label' };

  const lines = before.split('\n');
  let line = before.length - (lines.pop()?.length ?? 0);
  // A line that starts in the middle of a sentence leads back to the line on which a sentence starts.
  for (let start = line; lines.length > 0; ) {
    const previous = lines.pop() ?? '';
    const midSentence = /^[a-z('[]/.test(text.slice(from + start, from + start + 1)) || UNFINISHED.test(previous);
    if (!midSentence && !/^Could not launch [\w-]{4,9} Instances\./.test(previous)) break;
    start -= previous.length + 1;
    if (OPENER.test(previous)) line = start;
  }
  const read = from + line + (lastEnd(OTHER_TEXT, flat(before.slice(line))) ?? 0);
  const opener = OPENER.exec(flat(text.slice(read, at + 80)))?.index ?? at;
  const opened = Math.min(read + opener, at);
  // An unknown reason has no match of its own: it is the sentences before the closing one.
  const quote = isKnown ? sentenceStart(text, opened, at) : opened;
  return { read, quote, follows: /[a-z,] $/.test(text.slice(read, quote)) ? 'prose' : undefined };
}

/**
 * With no label before it and no closing sentence, a message is quoted to the end of the sentence that matched. Prose
 * can go on in the middle of one, so there it stops at the word, or the quoted value, that ends the match.
 * `rest` starts with the last character of the match.
 */
function unlabelledLength(rest: string, follows: Start['follows']): number {
  const end =
    follows === 'prose'
      ? /^.\S*(?:(?<![.!?,])(?: [a-z]{1,12}){0,3} '[^']{1,255}'\.?)?/
      : /^.*?(?:[.!?]['")]?(?= |$)|$)/;
  return (end.exec(rest)?.[0].length ?? 1) - 1;
}

/** Where the message whose matches end at `at` ends. `ceiling` is the start of the next message's first match. */
export function endOf(text: string, at: number, ceiling: number, { follows }: Start): { read: number; quote: number } {
  const [reach = ''] = text.slice(at, Math.min(ceiling, at + REACH)).split(HARD_BREAK, 1);
  const after = reach.slice(0, TRAILER.exec(reach)?.index);
  const closer = CLOSER.exec(flat(after));
  const closed = closer && after.slice(0, closer.index + closer[0].length);
  if (closed && isWrapped(closed)) return { read: at + closed.length, quote: at + closed.length };

  let quote = after.split(LINE_END, 1)[0] ?? '';
  for (const line of after.split('\n').slice(1)) {
    if (!UNFINISHED.test(text.slice(Math.max(0, at - 10), at) + quote)) break;
    quote += `\n${line}`;
  }
  const setting = / (?!httpTokens)[\w.-]{1,60}=/.exec(flat(quote));
  const words = flat(quote.slice(0, setting?.index));
  return {
    read: at + after.length,
    quote: at + (follows === 'label' ? words.length : unlabelledLength(text[at - 1] + words, follows)),
  };
}
