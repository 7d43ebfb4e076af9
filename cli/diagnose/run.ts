import { setTimeout as sleep } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { accountOf } from '../../account/account.js';
import { withDeadline } from '../../account/account-limits.js';
import { type Look, type LookRequest, look } from '../../account/look.js';
import type { Dialect } from '../../core/model/dialect.js';
import { distinct } from '../../core/model/lists.js';
import type { Note, Report } from '../../core/model/note.js';
import type { Observed } from '../../core/model/observed.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { HOUR, type Instant, SECOND } from '../../core/model/time.js';
import { guardrailCommand, printable } from '../../core/text/quote.js';
import { counted, duration, listed } from '../../core/text/words.js';
import { UserError } from '../../readers/input/user-error.js';
import type { Io } from '../io.js';
import {
  type AccountOptions,
  type GroupSubject,
  nameOf,
  noSuchGroup,
  type OpenedAccount,
  openAccount,
  readGroups,
  subjectOf,
} from '../open-account.js';
import { painter, printJson, printParagraphs, reportParagraphs } from '../print.js';
import { type Progress, progressOn } from './progress.js';
import { prepareFolder, type Recording, record, saveScenario } from './save.js';
import { openingLines } from './status.js';
import { reportOf, survey, tableOf } from './survey.js';
import { withOtherTargets } from './targets.js';
import { type Outcome, waitUntilSettled } from './wait.js';

export interface DiagnoseFlags extends AccountOptions {
  format: 'text' | 'json';
  dialect?: Dialect;
  save?: string;
  wait?: boolean;
  /** In seconds. */
  timeout?: number;
}

interface Task {
  opened: OpenedAccount;
  dialect: Dialect;
  progress: Progress;
  io: Io;
}

interface Result {
  json: Report & Record<string, unknown>;
  paragraphs: string[];
  failed: boolean;
  /** Why there is no verdict. The report is still printed and saved. */
  problem?: string;
  recording: Recording;
  at: Instant;
}

type RecordedLook = Look & Pick<Result, 'recording' | 'at'>;

const DEFAULT_TIMEOUT = 3600;
/** The last look starts when the time is up, and gets this long. */
const LAST_LOOK = 5 * SECOND;

const DECIDING_CALLS = /:(Describe(AutoScalingGroups|InstanceRefreshes|TargetHealth|InstanceHealth)|ListTargets):/;

const ENDINGS: Record<Outcome, string> = {
  settled: 'The group has settled.',
  'cannot-settle': 'Waiting longer will not help.',
  'refresh-stopped': 'The instance refresh stopped before it finished.',
  deleted: 'The group is deleted, or is being deleted.',
  unreadable: 'It is not known whether the group has settled.',
  'timed-out': 'The wait timed out, and the group has not settled. --timeout sets a longer wait.',
};

function hasError(notes: readonly Note[]): boolean {
  return notes.some(({ severity }) => severity === 'error');
}

/** CloudFormation deletes a group that fails to start, and AWS keeps its activities for six weeks. */
async function findEvenIfDeleted(opened: OpenedAccount, group: string): Promise<GroupSubject> {
  const [found] = await readGroups(opened, { group });
  if (found) return subjectOf(opened, group, found.AutoScalingGroupARN);
  const [activity] = await opened.account.Activities({ group, most: 1 }).catch(() => []);
  if (activity?.AutoScalingGroupName !== group) throw await noSuchGroup(opened, group);
  return subjectOf(opened, group, activity.AutoScalingGroupARN);
}

async function lookOnce(
  { opened, dialect }: Task,
  subject: GroupSubject,
  more: Pick<LookRequest, 'observed' | 'needs'> = {},
): Promise<RecordedLook> {
  const [recording, at] = [record(opened.account), opened.now()];
  return { ...(await look(recording.account, { subject, dialect, now: at, ...more })), recording, at };
}

function resultOf(last: RecordedLook, io: Io): Result {
  const { notes } = last.diagnosis;
  const notChecked = distinct([...last.diagnosis.notChecked, ...last.snapshot.notChecked]);
  const report: Report = { schema: 1, notes, notChecked };
  const paragraphs = [openingLines(last, last.at), ...reportParagraphs(report, painter(io))];
  const { account, region } = last.snapshot.subject;
  const json = { ...report, read: [{ account, region }] };
  return { json, paragraphs, failed: hasError(notes), recording: last.recording, at: last.at };
}

function unreadProblem({ notChecked }: Snapshot): string {
  const deciding = notChecked.filter((gap) => DECIDING_CALLS.test(gap));
  return `cannot read ${listed(deciding)}. Check the credentials, their access and the network.`;
}

async function diagnoseOne(task: Task, name: string): Promise<Result> {
  const last = await lookOnce(task, await findEvenIfDeleted(task.opened, name));
  const problem = last.snapshot.group.state === 'unreadable' ? unreadProblem(last.snapshot) : undefined;
  return { ...resultOf(last, task.io), problem };
}

/** The account, with every call given up when no time is left. */
function limited(opened: OpenedAccount, timeLeft: () => number): OpenedAccount {
  const { account, accountId } = opened;
  return {
    ...opened,
    account: accountOf((key, query) => withDeadline(account, timeLeft())[key](query)),
    accountId: accountId && (() => pTimeout(accountId(), { milliseconds: timeLeft() })),
  };
}

async function diagnoseUntilSettled(task: Task, name: string, timeout: number): Promise<Result> {
  const { now, connection = {} } = task.opened;
  const startedAt = now();
  const endsAt = startedAt + timeout * SECOND + LAST_LOOK;
  // A timer of over 24 days fires at once.
  const timeLeft = (): number => Math.min(Math.max(endsAt - now(), 1), HOUR);
  const opened = limited(task.opened, timeLeft);
  const subject = await findEvenIfDeleted(opened, name);
  const lookAgain = async (observed?: Observed): Promise<RecordedLook> => {
    const seen = await lookOnce({ ...task, opened }, subject, { observed, needs: ['target-health'] });
    return { ...seen, snapshot: await withOtherTargets(seen.snapshot, connection, timeLeft()) };
  };
  const plan = { lookAgain, timeout, startedAt, now, sleep, progress: task.progress };
  const { last, outcome, seconds } = await waitUntilSettled(plan);
  // This read fails with the line that says why, such as expired credentials.
  if (last.snapshot.group.state === 'unreadable') await readGroups(opened, { group: name });
  const result = resultOf(last, task.io);
  return {
    ...result,
    json: { ...result.json, wait: { outcome, seconds } },
    paragraphs: [...result.paragraphs, `Waited ${duration(seconds)}. ${ENDINGS[outcome]}`],
    failed: outcome !== 'settled',
    problem: outcome === 'unreadable' ? unreadProblem(last.snapshot) : undefined,
  };
}

async function diagnoseAll({ opened, dialect, progress, io }: Task): Promise<Result> {
  const recording = record(opened.account);
  const rows = await survey({ ...opened, account: recording.account }, dialect, progress);
  const report = reportOf(rows);
  const groups = rows.map(({ group, state, ready, desired }) => ({ group, state, ready, desired }));
  const [worst] = rows;
  const account = worst?.account ?? (await opened.accountId?.().catch(() => undefined));
  const json = { ...report, read: [{ account, region: worst?.region ?? opened.region }], groups };
  const result = { json, failed: hasError(report.notes), recording, at: opened.now() };
  const where = printable(await nameOf(opened, account));
  if (!worst) return { ...result, paragraphs: [`${where} has no Auto Scaling groups.`] };

  const paint = painter(io);
  const errors = report.notes.filter(({ severity }) => severity === 'error');
  const { from, profile, region } = opened;
  const command = guardrailCommand({ group: worst.group, region }, 'diagnose', { from, profile });
  const troubled = rows.filter(({ state }) => state === 'error' || state === 'warning').length;
  const summary = `${where}: ${counted(rows.length, 'group')}, ${troubled} with an error or a warning.`;
  const more = errors.length < report.notes.length ? `\nFor all of a group's notes: ${command}` : '';
  const paragraphs = [...reportParagraphs({ ...report, notes: errors }, paint), summary + more, tableOf(rows, paint)];
  return { ...result, paragraphs };
}

function checkFlags(name: string | undefined, { wait, timeout, from }: DiagnoseFlags): void {
  if (name === '') throw new UserError("the group's name is empty. Name a group, or leave it out to examine all.");
  if (wait && name === undefined) throw new UserError('--wait follows one group. Name it.');
  if (wait && from !== undefined) throw new UserError('saved answers never change. Leave out --wait or --from.');
  if (!wait && timeout !== undefined)
    throw new UserError('--timeout works only with --wait. Add --wait, or remove --timeout.');
}

export async function runDiagnose(name: string | undefined, flags: DiagnoseFlags, io: Io): Promise<void> {
  checkFlags(name, flags);
  const { save, wait, timeout = DEFAULT_TIMEOUT, dialect = 'terraform' } = flags;
  if (save !== undefined) await prepareFolder(save);
  const task = { opened: await openAccount(flags, io), dialect, progress: progressOn(io), io };
  const work =
    name === undefined ? diagnoseAll(task) : wait ? diagnoseUntilSettled(task, name, timeout) : diagnoseOne(task, name);
  const { json, paragraphs, failed, problem, recording, at } = await work.finally(task.progress.end);

  if (flags.format === 'json') printJson(io, json);
  else printParagraphs(io, paragraphs);
  if (failed) io.exitCode = 1;
  if (save !== undefined) {
    const path = await saveScenario(save, recording.scenarioAt(at));
    io.stderr.write(
      `Saved ${printable(path)}. It has no user data, but it has names and ids: read it before you share it.\n`,
    );
  }
  if (problem !== undefined) throw new UserError(problem);
  // A wait has read all that decides it, even if an earlier look could not.
  if (!failed && !wait) task.opened.refuseForeignReplies?.();
}
