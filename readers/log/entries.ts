import { normalise } from '../../core/diagnosis/recognise.js';
import { groupIn } from './place.js';

/** Lines that are about one thing: a Terraform error, an activity, an event, a stack event or a plan. */
export interface Entry {
  /** Normalised lines. A line feed may be a wrapped line, and a form feed is a break that no message crosses. */
  text: string;
  isPlan: boolean;
}

export const HARD_BREAK = '\f';

const PLAN_START = /^# \S.{0,500} (?:will be|must be) [a-z]/;
const PLAN_END = /^Plan: \d/;
const ERROR_START = /^(?:Error|Warning): |^╵/;
const ENTRY_START = /^(?:Error|Warning): |^╵|^\* (?:module\.|aws_)|^ACTIVITIES\t|^Service: AWS/;
/** A stack event as one row. As JSON or YAML it has its status, and an id that repeats it, among its fields. */
const STACK_EVENT = /\b(?:CREATE|UPDATE|DELETE|ROLLBACK)_(?:FAILED|IN_PROGRESS|COMPLETE)\b(?!')/;

/** Fields come in any order, so the next item of a list begins where one of them comes again. */
const ITEM_FIELD =
  /^(?:- |\|? ?)["']?(ActivityId|AutoScalingGroupName|AutoScalingGroupARN|Description|Cause|StatusMessage|InstanceRefreshId|detail-type|severity|StackId|EventId|LogicalResourceId|ResourceType|ResourceStatus|ResourceStatusReason|code)["']? ?:/;

/** A line that cannot be the rest of a wrapped sentence. */
const OWN_LINE = new RegExp(
  [
    String.raw`^(?:[*$+#~-] |[{}\]]|<\w|\[[A-Za-z]{1,20}\]|\d{1,6}: |export |[A-Z][A-Z_\d]{1,60}=)`,
    String.raw`^["'][\w .@-]{1,40}["'] ?:`,
    String.raw`^(?:(?:[A-Z][a-z\d]{0,20}){0,4}(?:Id|Ids|Name|ARN|Time)|(?:Resource)?Status\w{0,10}|Resource(?:Type|Properties)|Timestamp|Description|Cause|Details|Progress|Event|Origin):`,
    String.raw`^with \S{1,300},$|^on \S{1,300} line \d|^status code: \d|^[sS]caling activity \(`,
    String.raw`^\S{1,300}: (?:Still |Creat|Modif|Destr|Refreshing|Read)`,
  ].join('|'),
);

/** After this many lines that are no field or list item, what follows is no longer about the same thing. */
const MOST_LOOSE_LINES = 25;

interface Draft {
  parts: string[];
  fields: Set<string>;
  group?: string;
  loose: number;
}

function emptyDraft(): Draft {
  return { parts: [], fields: new Set(), loose: 0 };
}

/** Tabs and bars part the cells of a table. */
function cellsOf(line: string): string {
  return /[\t|│]/.test(line)
    ? line
        .split(/\t|[|│](?!\S)/)
        .map(normalise)
        .filter(Boolean)
        .join(HARD_BREAK)
    : normalise(line);
}

function* textEntries(lines: Iterable<string>): Generator<Entry> {
  let draft = emptyDraft();
  let afterBlank = false;
  for (const line of lines) {
    if (line === '') {
      afterBlank = true;
      continue;
    }
    const field = ITEM_FIELD.exec(line)?.[1];
    const group = groupIn(line);
    const stands = afterBlank || OWN_LINE.test(line);
    const isNew =
      (field !== undefined && draft.fields.has(field)) ||
      (group !== undefined && group !== (draft.group ?? group)) ||
      (stands && draft.loose > MOST_LOOSE_LINES) ||
      ENTRY_START.test(line) ||
      (field === undefined && STACK_EVENT.test(line));
    if (isNew) {
      yield { text: draft.parts.join(''), isPlan: false };
      draft = emptyDraft();
    }
    draft.parts.push(stands ? HARD_BREAK : '\n', cellsOf(line));
    if (field !== undefined) draft.fields.add(field);
    draft.group ??= group;
    draft.loose += field !== undefined || /^(?:["'{}\]]|\* |scaling activity)/.test(line) ? 0 : 1;
    afterBlank = false;
  }
  yield { text: draft.parts.join(''), isPlan: false };
}

/** Passes on the lines outside Terraform's text plans, and puts each plan's lines in `plans`. */
function* outsidePlans(lines: Iterable<string>, plans: string[][]): Generator<string> {
  let plan: string[] | undefined;
  // A plan that was cut short ends with its last line that has a plan's shape.
  const rest = (cut: string[]): string[] => cut.splice(cut.findLastIndex((line) => /^(?:[#~+-] |\}$)/.test(line)) + 1);
  for (const line of lines) {
    if (plan && ERROR_START.test(line)) {
      yield* rest(plan);
      plan = undefined;
    }
    if (!plan && PLAN_START.test(line)) {
      plan = [];
      plans.push(plan);
    }
    if (plan) plan.push(line);
    else yield line;
    if (PLAN_END.test(line)) plan = undefined;
  }
  if (plan) yield* rest(plan);
}

/** Parts plain lines into entries. Plans come last: an error matters more than the plan that led to it. */
export function* entriesOf(lines: Iterable<string>): Generator<Entry> {
  const plans: string[][] = [];
  yield* textEntries(outsidePlans(lines, plans));
  for (const plan of plans) yield { text: plan.map(normalise).filter(Boolean).join('\n'), isPlan: true };
}

/** The text on one line, with every character where it was. */
export function flat(text: string): string {
  return text.replace(/[\n\f]/g, ' ');
}
