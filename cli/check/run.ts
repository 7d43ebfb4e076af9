import { fails, judge } from '../../api/check.js';
import { CATALOGUE, findCause } from '../../core/causes/catalogue.js';
import { distinct } from '../../core/model/lists.js';
import type { Report, Severity } from '../../core/model/note.js';
import { counted, listed, quoted } from '../../core/text/words.js';
import type { Checkable } from '../../readers/checkable.js';
import { UserError } from '../../readers/input/user-error.js';
import { readInput } from '../../readers/read-input.js';
import type { Io } from '../io.js';
import { painter, printJson, printParagraphs, reportParagraphs } from '../print.js';

export interface CheckOptions {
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

const OFFLINE = "the account's own facts, such as images, subnets, key pairs and alarms (--live reads them)";

async function unknownName(problem: string, name: string, names: string[], otherwise: string): Promise<UserError> {
  const nearest = (await import('../nearest.js')).nearestNames(name, names);
  const hint = nearest.length > 0 ? `Did you mean ${listed(nearest, 3, 'or')}?` : otherwise;
  return new UserError(`${problem} ${quoted(name)}. ${hint}`);
}

/** Also takes the AWS CLI's spelling. The message leaves the text out: it may be a secret. */
function toParameter(text: string): [string, string] {
  const [, name, value = ''] =
    /^ParameterKey=(\w{1,255}),ParameterValue=(.*)$/s.exec(text) ?? /^(\w{1,255})=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new UserError('--parameter takes NAME=VALUE, such as InstanceType=m6i.large.');
  return [name, value];
}

async function readAll(paths: readonly string[], options: CheckOptions, io: Io): Promise<Checkable[]> {
  const parameters = new Map(options.parameter?.map(toParameter));
  const { region, stackName } = options;
  const read: Checkable[][] = [];
  for (const path of distinct(paths)) read.push(await readInput(path, { parameters, region, stackName }, io));
  const files = read.flat();
  const declared = distinct(files.flatMap(({ parameterNames = [] }) => parameterNames));
  const stray = [...parameters.keys()].find((name) => !declared.includes(name));
  if (stray === undefined) return files;
  const others =
    declared.length > 0 ? `There are ${listed(declared)}.` : 'Leave it out: a plan has its values already.';
  throw await unknownName('--parameter: no template has a parameter', stray, declared, others);
}

function summaryOf({ notes, notChecked }: Report, files: readonly Checkable[]): string {
  const groups = files.flatMap(({ snapshots }) => snapshots).filter(({ group }) => group.state === 'known').length;
  const count = (wanted: Severity): number => notes.filter(({ severity }) => severity === wanted).length;
  const found = [
    counted(count('error'), 'error'),
    counted(count('warning'), 'warning'),
    counted(count('info'), 'hint'),
  ];
  const where = `${counted(groups, 'Auto Scaling group')} in ${counted(files.length, 'file')}`;
  const findings = listed(found.filter((text) => !text.startsWith('0 ')));
  // A shifted list needs no group.
  if (notes.length > 0) return `Checked ${groups === 0 ? counted(files.length, 'file') : where}: ${findings}.`;
  if (groups === 0) return `Found ${where}.`;
  return `Checked ${where}: no problems found${notChecked.length > 0 ? ' in what could be checked' : ''}.`;
}

export async function runCheck(paths: readonly string[], options: CheckOptions, io: Io): Promise<void> {
  const ignored = (options.ignore ?? []).flatMap((text) => text.split(/[\s,]+/)).filter(Boolean);
  const stray = ignored.find((id) => !findCause(id));
  if (stray !== undefined) {
    const ids = CATALOGUE.map(({ id }) => id);
    throw await unknownName('--ignore: there is no cause', stray, ids, "A note gives its cause's id in brackets.");
  }
  const live =
    options.live || options.from !== undefined ? await (await import('./live.js')).openLive(options, io) : undefined;
  const read = await readAll(paths, { ...options, region: live?.region ?? options.region }, io);
  const files = live ? await live.addFacts(read) : read;
  const report = judge(files, ignored, live?.now() ?? Date.now());
  const hasGroups = files.some(({ snapshots }) => snapshots.some(({ group }) => group.state === 'known'));
  if (!live && hasGroups) report.notChecked.push(OFFLINE);

  if (options.format === 'sarif') printJson(io, (await import('./sarif.js')).toSarif(report));
  else if (options.format === 'json') printJson(io, report);
  else printParagraphs(io, [...reportParagraphs(report, painter(io)), summaryOf(report, files)]);
  if (fails(report.notes, options.failOn)) io.exitCode = 1;
}
