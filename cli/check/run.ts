import { checkPaths } from '../../api/check.js';
import { causesToIgnore, countGroups, fails } from '../../api/judge.js';
import type { Report, Severity } from '../../core/model/note.js';
import { counted, listed } from '../../core/text/words.js';
import type { Checkable } from '../../readers/checkable.js';
import { UserError } from '../../readers/input/user-error.js';
import type { Io } from '../io.js';
import { painter, printJson, printParagraphs, reportParagraphs } from '../print.js';
import type { LiveSource } from './live.js';

export interface CheckFlags {
  format: 'text' | 'json' | 'sarif';
  failOn: Severity;
  ignore?: string[];
  parameter?: string[];
  stackName?: string;
  live?: boolean;
  from?: string;
  region?: string;
  profile?: string;
}

/** Also takes the AWS CLI's form. The message leaves the text out: it may be a secret. */
function toParameter(text: string): [string, string] {
  const [, name, value = ''] =
    /^ParameterKey=(\w{1,255}),ParameterValue=(.*)$/s.exec(text) ?? /^(\w{1,255})=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new UserError('--parameter takes NAME=VALUE, such as InstanceType=m6i.large.');
  return [name, value];
}

function verdictOf({ notes, notChecked }: Report, groups: number, files: number): string {
  const count = (wanted: Severity): number => notes.filter(({ severity }) => severity === wanted).length;
  const found = [
    counted(count('error'), 'error'),
    counted(count('warning'), 'warning'),
    counted(count('info'), 'hint'),
  ];
  const where = `${counted(groups, 'Auto Scaling group')} in ${counted(files, 'file')}`;
  const findings = listed(found.filter((text) => !text.startsWith('0 ')));
  // A shifted list needs no group.
  if (notes.length > 0) return `Checked ${groups === 0 ? counted(files, 'file') : where}: ${findings}.`;
  if (groups === 0) return `${notChecked.length > 0 ? 'Checked' : 'Found'} ${where}.`;
  return `Checked ${where}: no problems found${notChecked.length > 0 ? ' in what could be checked' : ''}.`;
}

function summaryOf(report: Report, files: readonly Checkable[]): string {
  const { checked, leftOut } = countGroups(files);
  const verdict = verdictOf(report, checked, files.length);
  return leftOut === 0 ? verdict : `${verdict} A tag leaves out ${counted(leftOut, 'group')}.`;
}

/** The report is the library's too, so it names no flag. */
function flagHints({ notChecked }: Report, files: readonly Checkable[], isLive: boolean): string[] {
  if (notChecked.length === 0 || countGroups(files).checked === 0) return [];
  const hasTemplate = files.some(({ stack }) => stack);
  const hints = [
    ...(isLive ? [] : ['--live reads the account.']),
    ...(hasTemplate ? ["--parameter, --region and --stack-name give a template's values."] : []),
  ];
  return hints.length > 0 ? [`To check more: ${hints.join(' ')}`] : [];
}

/** "Read account 444455556666 in eu-west-1 and us-east-1." One sign-in serves every Region. */
function readParagraphs(read: LiveSource['read'] = []): string[] {
  if (read.length === 0) return [];
  const account = read.find((one) => one.account)?.account;
  const regions = read.flatMap(({ region }) => region ?? []);
  const whose = account === undefined ? 'an account whose id is not known' : `account ${account}`;
  return [`Read ${whose} in ${listed(regions, regions.length)}.`];
}

async function liveOf(options: CheckFlags, io: Io): Promise<LiveSource | undefined> {
  if (!options.live && options.from === undefined) return undefined;
  const { openLive } = await import('./live.js');
  return openLive(options, io);
}

export async function runCheck(paths: readonly string[], options: CheckFlags, io: Io): Promise<void> {
  const ignore = causesToIgnore((options.ignore ?? []).flatMap((text) => text.split(/[\s,]+/)).filter(Boolean));
  const parameters = Object.fromEntries((options.parameter ?? []).map(toParameter));
  const { region, stackName } = options;
  const live = await liveOf(options, io);
  const { report, files } = await checkPaths(paths, { ignore, parameters, region, stackName }, io, live);

  if (options.format === 'sarif') printJson(io, (await import('./sarif.js')).toSarif(report));
  else if (options.format === 'json') printJson(io, { ...report, read: live?.read });
  else {
    const hints = flagHints(report, files, live !== undefined);
    printParagraphs(io, [
      ...reportParagraphs(report, painter(io)),
      ...hints,
      ...readParagraphs(live?.read),
      summaryOf(report, files),
    ]);
  }
  if (fails(report.notes, options.failOn)) io.exitCode = 1;
  else live?.refuseForeignReplies?.();
}
