import { reasonOf } from '../../account/read-failure.js';
import type { Report } from '../../core/model/note.js';
import { printable } from '../../core/text/quote.js';
import { counted, quoted } from '../../core/text/words.js';
import { UserError } from '../../readers/input/user-error.js';
import { ask } from '../ask.js';
import { type Connected, connect } from '../connect.js';
import type { Io } from '../io.js';
import { nameOf, problemOf } from '../open-account.js';
import { type Paint, painter, placeOf, printJson, printParagraphs } from '../print.js';
import { type Check, type CheckedStack, checkStack } from './check-stack.js';
import { deployedStack, type StackSummary } from './deployed-stack.js';

export interface DoctorOptions {
  sendSample?: boolean;
  region?: string;
  profile?: string;
  format: 'text' | 'json';
}

const COLOURS = { ok: 'green', warning: 'yellow', error: 'red', unchecked: 'dim' } as const;
const STATUS_WIDTH = 11;
const NAME_WIDTH = 14;

async function findStack(name: string, { region, profile, connection, accountId }: Connected): Promise<CheckedStack> {
  // CloudFormation takes an empty name to mean every stack.
  if (!/^([a-z][a-z\d-]*|arn:\S+)$/i.test(name)) {
    throw new UserError(`${quoted(name)} is not a stack's name. Give the stack that holds the guardrail.`);
  }
  const aws = deployedStack(connection);
  const summary = await aws.summary(name).catch((error: unknown) => {
    const call = { service: 'CloudFormation', action: 'cloudformation:DescribeStacks', reads: `stack ${name}` };
    throw new UserError(problemOf(error, call, { region, profile }));
  });
  if (!summary) {
    const where = await nameOf({ region, accountId });
    throw new UserError(`${where} has no stack named ${name}. Give the stack's name, or check --region and --profile.`);
  }
  // A stack that is still being made, or that failed to be, has no outputs yet. Its status says so.
  if (summary.outputs.queueUrl === undefined && /^(CREATE|UPDATE)_.*COMPLETE$/.test(summary.status)) {
    throw new UserError(
      `stack ${name} does not contain the guardrail. Give the stack that has the AsgGuardrail construct.`,
    );
  }
  return { aws, name, summary, where: { region, account: summary.account } };
}

async function sendSample({ aws, summary }: CheckedStack): Promise<Check> {
  const failed = (reason: string): Check => ({ check: 'sample', status: 'error', summary: `Not sent: ${reason}.` });
  if (summary.outputs.queueUrl === undefined) return failed('the stack has no queue');
  try {
    await aws.requestSample(summary.outputs.queueUrl, Date.now());
  } catch (error) {
    const fix = 'It needs sqs:SendMessage on the queue and, if the stack has a key, permission to use that key.';
    return { ...failed(reasonOf(error)), fix };
  }
  const queued = 'Queued. A mail whose subject starts with "Sample:" should arrive within a minute.';
  return { check: 'sample', status: 'ok', summary: queued };
}

function checkLines({ check, status, summary, fix, commands = [] }: Check, paint: Paint): string[] {
  const indent = ' '.repeat(STATUS_WIDTH + NAME_WIDTH);
  const advice = [...(fix ? [fix] : []), ...commands.map((command) => `  ${command}`)];
  return [
    `${paint(COLOURS[status], status.padEnd(STATUS_WIDTH))}${check.padEnd(NAME_WIDTH)}${printable(summary)}`,
    ...advice.map((line) => `${indent}${printable(line)}`),
  ];
}

/** The stack's version and options, as one paragraph. A stack that was never finished has neither. */
function describeDeploy({ outputs, options }: StackSummary): string[] {
  if (!options) {
    return outputs.queueUrl === undefined
      ? []
      : ['Version 0.1.0, which does not show its options. The next deploy records them.'];
  }
  const names = Object.keys(options).sort();
  const width = Math.max(...names.map(({ length }) => length));
  const lines = names.map((name) => `  ${name.padEnd(width)}  ${JSON.stringify(options[name])}`);
  return [
    [`Version ${outputs.version}, with these options. The rest have their defaults.`, ...lines]
      .map(printable)
      .join('\n'),
  ];
}

function conclusion(checks: Check[]): string {
  const count = (wanted: Check['status']): number => checks.filter(({ status }) => status === wanted).length;
  const parts = [
    count('error') > 0 ? `${counted(count('error'), 'check')} failed.` : 'No check failed.',
    count('unchecked') > 0 && `${counted(count('unchecked'), 'check')} could not run.`,
  ];
  return parts.filter(Boolean).join(' ');
}

function printChecks({ name, summary, where }: CheckedStack, checks: Check[], { format }: DoctorOptions, io: Io): void {
  if (format === 'json') {
    const notChecked = checks.filter(({ status }) => status === 'unchecked').map((check) => check.summary);
    const report: Report = { schema: 1, notes: [], notChecked };
    printJson(io, { ...report, read: [where], checks, version: summary.outputs.version, options: summary.options });
    return;
  }
  const paint = painter(io);
  printParagraphs(io, [
    paint('bold', printable(`${name} ${placeOf(where)}`)),
    ...describeDeploy(summary),
    checks.flatMap((check) => checkLines(check, paint)).join('\n'),
    conclusion(checks),
  ]);
}

export async function runDoctor(stack: string, options: DoctorOptions, io: Io): Promise<void> {
  const connected = await connect(options, io.env, (question) => ask(question, io));
  const patient = await findStack(stack, connected);
  const checks = await checkStack(patient, Date.now());
  if (options.sendSample) checks.push(await sendSample(patient));
  printChecks(patient, checks, options, io);
  if (checks.some(({ status }) => status === 'error')) io.exitCode = 1;
  else connected.refuseForeignReplies();
}
