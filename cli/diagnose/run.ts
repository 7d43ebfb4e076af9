import { setTimeout as sleep } from 'node:timers/promises';
import { type Look, look } from '../../account/look.js';
import type { Dialect } from '../../core/model/dialect.js';
import type { Note, Report } from '../../core/model/note.js';
import type { Observed } from '../../core/model/observed.js';
import type { Instant } from '../../core/model/time.js';
import { guardrailCommand, printable } from '../../core/text/quote.js';
import { counted, duration } from '../../core/text/words.js';
import { UserError } from '../../readers/input/user-error.js';
import type { Io } from '../io.js';
import {
  type AccountOptions,
  findGroup,
  type GroupSubject,
  type OpenedAccount,
  openAccount,
  readGroups,
  subjectOf,
} from '../open-account.js';
import { painter, printJson, printParagraphs, reportParagraphs } from '../print.js';
import { type Progress, progressOn } from './progress.js';
import { checkFolder, type Recording, record, saveScenario } from './save.js';
import { openingLines } from './status.js';
import { reportOf, survey, tableOf } from './survey.js';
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
  recording: Recording;
  at: Instant;
}

type RecordedLook = Look & Pick<Result, 'recording' | 'at'>;

const DEFAULT_TIMEOUT = 3600;

const ENDINGS: Record<Outcome, string> = {
  settled: 'The group has settled.',
  'cannot-settle': 'Waiting longer will not help.',
  'refresh-stopped': 'The instance refresh stopped before it finished.',
  deleted: 'The group is deleted, or is being deleted.',
  unreadable: 'The group could not be read.',
  'timed-out': 'The wait timed out, and the group has not settled. --timeout sets a longer wait.',
};

const CAPACITY_ONLY = 'The capacity has settled. Refreshes could not be read, so one may still be running.';

function hasError(notes: readonly Note[]): boolean {
  return notes.some(({ severity }) => severity === 'error');
}

/** CloudFormation deletes a group that fails to start, and AWS keeps its activities for six weeks. */
async function findEvenIfDeleted(opened: OpenedAccount, group: string): Promise<GroupSubject> {
  try {
    return await findGroup(opened, group);
  } catch (error) {
    const [activity] = await opened.account.Activities({ group, most: 1 }).catch(() => []);
    if (activity?.AutoScalingGroupName !== group) throw error;
    return subjectOf(opened, group, activity.AutoScalingGroupARN);
  }
}

async function lookOnce({ opened, dialect }: Task, subject: GroupSubject, observed?: Observed): Promise<RecordedLook> {
  const [recording, at] = [record(opened.account), opened.now()];
  return { ...(await look(recording.account, { subject, dialect, now: at, observed })), recording, at };
}

function resultOf(last: RecordedLook, io: Io): Result {
  const { notes, notChecked } = last.diagnosis;
  const report: Report = { schema: 1, notes, notChecked };
  const paragraphs = [openingLines(last, last.at), ...reportParagraphs(report, painter(io))];
  return { json: { ...report }, paragraphs, failed: hasError(notes), recording: last.recording, at: last.at };
}

async function diagnoseOne(task: Task, name: string): Promise<Result> {
  return resultOf(await lookOnce(task, await findEvenIfDeleted(task.opened, name)), task.io);
}

async function diagnoseUntilSettled(task: Task, name: string, timeout: number): Promise<Result> {
  const { opened, progress, io } = task;
  const subject = await findEvenIfDeleted(opened, name);
  const lookAgain = (observed?: Observed): Promise<RecordedLook> => lookOnce(task, subject, observed);
  const { last, outcome, seconds } = await waitUntilSettled({ lookAgain, timeout, now: opened.now, sleep, progress });
  // This read fails with the line that says why, such as expired credentials.
  if (outcome === 'unreadable') await readGroups(opened, { group: name });
  const result = resultOf(last, io);
  const isBlind = outcome === 'settled' && last.snapshot.refreshes.state === 'unreadable';
  const ending = isBlind ? CAPACITY_ONLY : ENDINGS[outcome];
  return {
    ...result,
    json: { ...result.json, wait: { outcome, seconds } },
    paragraphs: [...result.paragraphs, `Waited ${duration(seconds)}. ${ending}`],
    failed: outcome !== 'settled',
  };
}

async function diagnoseAll({ opened, dialect, progress, io }: Task): Promise<Result> {
  const recording = record(opened.account);
  const rows = await survey({ ...opened, account: recording.account }, dialect, progress);
  const report = reportOf(rows);
  const groups = rows.map(({ group, state, ready, desired }) => ({ group, state, ready, desired }));
  const result = { json: { ...report, groups }, failed: hasError(report.notes), recording, at: opened.now() };
  const where = printable(opened.from ?? opened.region ?? '');
  const [worst] = rows;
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
  if (save !== undefined) await checkFolder(save);
  const task = { opened: await openAccount(flags, io), dialect, progress: progressOn(io), io };
  const work =
    name === undefined ? diagnoseAll(task) : wait ? diagnoseUntilSettled(task, name, timeout) : diagnoseOne(task, name);
  const { json, paragraphs, failed, recording, at } = await work.finally(task.progress.end);

  if (flags.format === 'json') printJson(io, json);
  else printParagraphs(io, paragraphs);
  if (failed) io.exitCode = 1;
  if (save === undefined) return;
  const path = await saveScenario(save, recording.scenarioAt(at));
  io.stderr.write(
    `Saved ${printable(path)}. It has no user data, but it has names and ids: read it before you share it.\n`,
  );
}
