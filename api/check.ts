import type { CauseId } from '../core/model/cause-ids.js';
import { distinct } from '../core/model/lists.js';
import type { Report } from '../core/model/note.js';
import type { Instant } from '../core/model/time.js';
import { listed, quoted } from '../core/text/words.js';
import type { Checkable } from '../readers/checkable.js';
import { didYouMean } from '../readers/input/nearest.js';
import type { Streams } from '../readers/input/read-text.js';
import { UserError } from '../readers/input/user-error.js';
import { readInput } from '../readers/read-input.js';
import { countGroups, judge } from './judge.js';

export interface CheckOptions {
  /** Causes to leave out. */
  ignore?: readonly CauseId[];
  /** Values for the templates' parameters. */
  parameters?: Readonly<Record<string, string>>;
  /** The value of `AWS::StackName`. */
  stackName?: string;
  /** The value of `AWS::Region`. */
  region?: string;
}

/** An account whose facts are added to those of the code. Only the CLI opens one. */
export interface Live {
  region: string | undefined;
  now(): Instant;
  addFacts(files: readonly Checkable[]): Promise<Checkable[]>;
}

export interface Checked {
  report: Report;
  files: Checkable[];
}

const OFFLINE = "the account's own facts, such as images, subnets, key pairs and alarms (the check was offline)";

function refuseStrayParameter(given: readonly string[], files: readonly Checkable[]): void {
  const declared = distinct(files.flatMap(({ parameterNames = [] }) => parameterNames));
  const stray = given.find((name) => !declared.includes(name));
  if (stray === undefined) return;
  const others =
    declared.length > 0 ? `There are ${listed(declared)}.` : 'Leave it out: a plan has its values already.';
  throw new UserError(`no template has a parameter ${quoted(stray)}. ${didYouMean(stray, declared) ?? others}`);
}

/** Reads each plan, template or cdk.out folder, and judges every group in them. */
export async function checkPaths(
  paths: readonly string[],
  options: CheckOptions,
  streams: Streams,
  live?: Live,
): Promise<Checked> {
  const parameters = new Map(Object.entries(options.parameters ?? {}));
  const reading = {
    parameters,
    region: live?.region ?? options.region,
    stackName: options.stackName,
    withDestinations: live !== undefined,
  };
  const read: Checkable[] = [];
  for (const path of distinct(paths)) read.push(...(await readInput(path, reading, streams)));
  refuseStrayParameter([...parameters.keys()], read);

  const files = live ? await live.addFacts(read) : read;
  const report = judge(files, options.ignore ?? [], live?.now() ?? Date.now());
  const ignored = distinct(options.ignore ?? []);
  if (ignored.length > 0) report.notChecked.push(`${listed(ignored, ignored.length)} (left out, as you asked)`);
  if (!live && countGroups(files).checked > 0) report.notChecked.push(OFFLINE);
  return { report, files };
}
