import { existsSync } from 'node:fs';
import { explainText } from '../../api/explain.js';
import { CATALOGUE, findCause } from '../../core/causes/catalogue.js';
import type { Cause } from '../../core/causes/cause.js';
import type { Dialect } from '../../core/model/dialect.js';
import type { Report } from '../../core/model/note.js';
import { OUTLOOK_WORDS, section } from '../../core/text/note-text.js';
import { guardrailCommand, printable } from '../../core/text/quote.js';
import { listed } from '../../core/text/words.js';
import { notText, readText } from '../../readers/input/read-text.js';
import { UserError } from '../../readers/input/user-error.js';
import type { Io } from '../io.js';
import { painter, printJson, printParagraphs, reportParagraphs, stylesOf } from '../print.js';

export interface ExplainFlags {
  format: 'text' | 'json';
  dialect?: Dialect;
  region?: string;
}

const WHAT_TO_TRY = [
  'Examine the group itself:',
  '  asg-guardrail diagnose GROUP',
  "Or explain AWS's own record of it, which outlives the group:",
  '  aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --include-deleted-groups | asg-guardrail explain',
  'Terraform prints its errors on standard error, so put 2>&1 before the pipe.',
];

function printCause({ id, outlook, doc }: Cause, { format }: ExplainFlags, io: Io): void {
  const paint = painter(io);
  const parts = { MEANING: doc.meaning, 'HOW IT IS CONFIRMED': doc.confirm, FIX: doc.fix };
  if (format === 'json') printJson(io, { schema: 1, notes: [], notChecked: [], cause: { id, outlook, ...doc } });
  else {
    printParagraphs(io, [
      `${paint('bold', id)}\n${OUTLOOK_WORDS[outlook]}`,
      ...Object.entries(parts).flatMap(([title, text]) => section(title, text.split('\n'), stylesOf(paint))),
    ]);
  }
}

function printReport(report: Report, name: string, io: Io): void {
  const paint = painter(io);
  const [first] = report.notes;
  if (!first) {
    const nothing = `No Auto Scaling fault was recognised in ${printable(name)}.`;
    printParagraphs(io, [nothing, ...section('WHAT TO TRY', WHAT_TO_TRY, stylesOf(paint))]);
    return;
  }
  const paragraphs = reportParagraphs(report, paint);
  const command = guardrailCommand(first.subject, 'diagnose');
  const offered = first.awsSaid === undefined || paragraphs.some((one) => one.includes('asg-guardrail diagnose'));
  printParagraphs(io, [
    ...paragraphs,
    ...(offered ? [] : [`Only the text was read. To check it in the account: ${command}`]),
  ]);
}

/** An argument that is no file may be a slip for a cause's id, or the message itself. */
async function textOfArgument(argument: string): Promise<string | undefined> {
  if (argument === '-' || existsSync(argument)) return undefined;
  if (/\S \S+ \S/.test(argument) && !/\.(?:log|txt|json|ya?ml)$/i.test(argument)) return argument;
  // An error code or a short message looks like a file's name, until it is recognised.
  if (explainText(argument, { now: Date.now() }).notes.length > 0 && !/[/\\]|\.[a-z]{1,5}$/.test(argument))
    return argument;
  if (!/^[a-z-]+$/.test(argument)) return undefined;
  const { nearestNames } = await import('../nearest.js');
  const ids = CATALOGUE.map(({ id }) => id);
  const nearest = nearestNames(argument, ids);
  const hint = nearest.length > 0 ? `Did you mean ${listed(nearest, 3, 'or')}?` : 'Check the path.';
  throw new UserError(`${argument}: no such file or cause. ${hint}`);
}

export async function runExplain(argument: string, flags: ExplainFlags, io: Io): Promise<void> {
  const cause = findCause(argument);
  if (cause) return printCause(cause, flags, io);

  const given = await textOfArgument(argument);
  if (argument === '-' && io.stdin.isTTY) io.stderr.write('Paste the error, then press Enter and Ctrl-D.\n');
  const { name, text } = given === undefined ? await readText(argument, io) : { name: 'the message', text: given };
  if (text.trim() === '') {
    throw new UserError(`${name}: empty. Give the error's text. To pipe Terraform's errors, put 2>&1 before the pipe.`);
  }
  const report = explainText(text, { ...flags, now: Date.now() });
  // A log may hold a stray NUL, so this is judged only when nothing was found.
  if (report.notes.length === 0 && text.includes('\0')) throw notText(name);
  return flags.format === 'json' ? printJson(io, report) : printReport(report, name, io);
}
