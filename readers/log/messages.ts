import { hasTrait } from '../../core/causes/catalogue.js';
import type { Cause } from '../../core/causes/cause.js';
import { refreshFailed } from '../../core/causes/refresh/refresh-failed.js';
import { unknown } from '../../core/causes/unknown.js';
import type { Dialect } from '../../core/model/dialect.js';
import { endOf, isWrapped, REACH, startOf } from './bounds.js';
import { type Entry, entriesOf, flat, HARD_BREAK } from './entries.js';
import { CLOSER, type Hit, hitsIn } from './hits.js';
import { plainLines } from './lines.js';
import { dialectIn, type Place, placeIn } from './place.js';

/** One message found in pasted text. */
export interface Message extends Place {
  /** The cause of its strongest match. */
  cause: Cause;
  /** Texts for the catalogue, best first. The first in which it finds that cause is used. */
  readings: string[];
  /** AWS's own words and no others. A plan has none. */
  quotation?: string;
  dialect?: Dialect;
}

/** The matches that belong to one message. */
interface Cluster {
  best: Hit;
  start: number;
  end: number;
  closed: boolean;
}

const LONGEST_WHOLE = 4000;
const TERMINATION = /Terminating EC2 instance|Terminate (?:Uns|S)uccessful|EC2_INSTANCE_TERMINATE/;
const LAUNCH_EVENT = /Launch Unsuccessful|LAUNCH_ERROR|Launching a new EC2 instance.{0,2000}StatusCode\W{1,4}Failed/;
/** What Terraform prints as "var.ids is a set of string" takes two fields under -json. */
const TERRAFORM_VALUE = /"traversal": ?"(\S{1,300})", "statement": ?"([^"]{1,200})"/g;
/** Terraform names the kind of resource that failed. Other kinds get EC2's errors too, with no launch in them. */
const OTHER_RESOURCE =
  /^\sError: (?:[eE]rror )?(?:[cC]reating|[uU]pdating|[mM]odifying|[dD]eleting|[rR]eading) (?![^:(]{0,60}(?:[sS]caling|[lL]aunch|EC2 Instance|Fleet|Spot|Node ?Group|Capacity|Placement|EBS|Beanstalk|CloudFormation|Batch|EMR))[A-Z][^\f]*/;
const STATUS_MESSAGE = /(?<=StatusMessage["']?: ?["']?)[^\s"',]/;

/** A wrapper takes the better reason that follows it. Otherwise a new line that is no wrap starts a new message. */
function belongs(cluster: Cluster, hit: Hit, text: string): boolean {
  if (hit.start < cluster.end) return true;
  if (cluster.closed || hit.start - cluster.end > REACH || hit.end - cluster.start > 3 * REACH) return false;
  const gap = text.slice(cluster.end, hit.start);
  if (!isWrapped(gap)) return false;
  if (!gap.includes('\n') || hit.rank < cluster.best.rank) return true;
  const isCloser = CLOSER.test(flat(text.slice(hit.start, hit.end)));
  return isCloser || (hit.cause === cluster.best.cause && hit.rank > 0);
}

function* clustersIn(text: string, line: string): Generator<Cluster> {
  let cluster: Cluster | undefined;
  for (const hit of hitsIn(text)) {
    if (!cluster || !belongs(cluster, hit, text)) {
      if (cluster) yield cluster;
      cluster = { best: hit, start: hit.start, end: hit.end, closed: false };
    }
    const words = line.slice(hit.start, hit.end);
    // A sign that leads in to the reason is the tool's text, and not AWS's.
    if (hit.cause === unknown && hit.start === cluster.start && /: "?$/.test(words)) cluster.start = hit.end;
    else if (hit.rank < cluster.best.rank) cluster.best = hit;
    cluster.end = Math.max(cluster.end, hit.end);
    cluster.closed ||= CLOSER.test(words);
  }
  if (cluster) yield cluster;
}

/** An event or a mail says in one field that a launch failed, and why in another. */
function unmatchedFailure(line: string): Cluster[] {
  const start =
    line.includes('StatusMessage') && LAUNCH_EVENT.test(line) ? STATUS_MESSAGE.exec(line)?.index : undefined;
  if (start === undefined) return [];
  return [{ best: { cause: unknown, rank: 0, start, end: start }, start, end: start, closed: false }];
}

/** A refresh's status says that it failed, whatever its reason says. */
function failedRefresh(text: string): Message[] {
  if (!text.includes('InstanceRefreshId') || !/\bStatus["']?: ?["']?Failed\b/.test(text)) return [];
  const quotation = /\bStatusReason["']?: ?["']?([^\f]{1,1023}?)["']?[,}\]]{0,3}(?:\f|$)/.exec(text)?.[1];
  const readings = ['The instance refresh failed.'];
  return [{ ...placeIn(text), cause: refreshFailed, readings, quotation: quotation && flat(quotation) }];
}

function* messagesInEntry({ text }: Entry): Generator<Message> {
  yield* failedRefresh(text);
  const line = flat(text);
  const matched = [...clustersIn(text, line)];
  const clusters = matched.length > 0 ? matched : unmatchedFailure(line);
  if (clusters.length === 0) return;

  const around = { ...placeIn(text), dialect: dialectIn(line) };
  const isTermination = TERMINATION.test(line) && !line.includes('Launching');
  const whole = line.length > LONGEST_WHOLE ? [] : [line.trim().replace(TERRAFORM_VALUE, '$1 $2')];
  const aboutOther = OTHER_RESOURCE.exec(text)?.[0].length ?? 0;
  let floor = 0;
  for (const [i, { best, start, end, closed }] of clusters.entries()) {
    const from = startOf(text, start, floor, best.cause !== unknown);
    const to = closed ? { read: end, quote: end } : endOf(text, end, clusters[i + 1]?.start ?? text.length, from);
    floor = to.quote;
    const isLaunch = hasTrait(best.cause.id, 'failsLaunches');
    if (isLaunch && (isTermination || (!closed && start < aboutOther))) continue;
    // A match can span fields, and what lies between them is not AWS's message.
    const [words = ''] = text.slice(from.quote, to.quote).split(HARD_BREAK, 1);
    const own = [
      line.slice(from.read, to.read).trim(),
      flat(words).trim(),
      line.slice(Math.max(0, start - REACH), end),
    ];
    const quotation = flat(words)
      .trim()
      .replace(/^\w{1,40}"?: "|^capacity satisfied: /, '');
    yield {
      ...around,
      cause: best.cause,
      // A launch's values are in its message. Those of a wait or of deploy code are all over the error.
      readings: isLaunch ? [...own, ...whole] : [...whole, ...own],
      quotation,
    };
  }
}

/** The catalogue names one cause in a message, so each group's block is read apart from the rest of the plan. */
function* messagesInPlan({ text }: Entry): Generator<Message> {
  const blocks = text.split(/\n(?=# \S.{0,500} (?:will be|must be) [a-z])/);
  const isGroup = (block: string): boolean => /^# (?:\S{1,500}\.)?aws_autoscaling_group\./.test(block);
  for (const part of [text, blocks.filter((block) => !isGroup(block)).join('\n'), ...blocks.filter(isGroup)]) {
    const [hit] = hitsIn(part);
    if (hit && !hasTrait(hit.cause.id, 'failsLaunches'))
      yield { cause: hit.cause, readings: [flat(part)], subject: {}, dialect: 'terraform' };
  }
}

/** The fields in which repeats of one event differ. */
const ID_OR_TIME = /(?:[iI]d|[tT]ime|timestamp)": ?"(?:[\da-f]{8}-[\da-f-]{27}|\d{4}-\d\d-\d\dT[\d:.+Z-]{8,24})"/g;
const MOST_REMEMBERED = 2000;

/** Every message that the catalogue recognises in pasted text, and every failed launch that it does not. */
export function* messagesIn(text: string): Generator<Message> {
  // A log of a storm repeats a few events many thousand times.
  const seen = new Set<string>();
  for (const entry of entriesOf(plainLines(text))) {
    if (entry.text.length <= LONGEST_WHOLE && entry.text.includes('ActivityId')) {
      const gist = entry.text.replace(ID_OR_TIME, '');
      if (seen.has(gist)) continue;
      if (seen.size >= MOST_REMEMBERED) seen.clear();
      seen.add(gist);
    }
    yield* entry.isPlan ? messagesInPlan(entry) : messagesInEntry(entry);
  }
}
