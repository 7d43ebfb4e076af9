import { lastingFault } from '../../core/diagnosis/waits.js';
import { writeSnippet } from '../../core/dialects/snippet.js';
import type { Dialect } from '../../core/model/dialect.js';
import { managerIn } from '../../core/model/snapshot.js';
import { stateWords } from '../../core/text/group-state.js';
import { printable } from '../../core/text/quote.js';
import { counted, duration } from '../../core/text/words.js';
import { TERRAFORM_DEFAULT_WAIT } from '../../core/timing/deploy-waits.js';
import { launchHistory } from '../../core/timing/launch-history.js';
import type { Recommendation } from '../../core/timing/recommendation.js';
import { summaryText } from '../../core/timing/statistics.js';
import { type Paint, placeOf, reportParagraphs, stylesOf } from '../print.js';
import { histogram } from './histogram.js';
import type { Tuning } from './tune-group.js';

type Setting = Recommendation['setting'];

const LABELS: Record<Setting, string> = {
  capacityWait: 'Terraform capacity wait',
  signalTimeout: 'CloudFormation signal timeout',
  pauseTime: 'CloudFormation pause time',
  gracePeriod: 'Health check grace period',
  instanceWarmup: 'Instance warmup',
  hookHeartbeat: 'Launch hook heartbeat',
  checkpointDelay: 'Checkpoint delay',
  refreshDuration: 'Refresh duration',
};

/** Waits that live in a deploy tool, and the dialects whose users have them. */
const IN_TOOL: Partial<Record<Setting, Dialect[]>> = {
  capacityWait: ['terraform'],
  signalTimeout: ['cloudformation', 'cdk'],
  pauseTime: ['cloudformation', 'cdk'],
};

const STACK_CAVEAT = ["The stack's two waits are for signals. Leave them out if your instances do not run cfn-signal."];
const CAVEATS: Partial<Record<Dialect, string[]>> = {
  terraform: [`AWS does not store Terraform's wait. Its default is ${TERRAFORM_DEFAULT_WAIT} s.`],
  cloudformation: STACK_CAVEAT,
  cdk: STACK_CAVEAT,
};

function launchLines({ snapshot, now }: Tuning): string[] {
  const { seconds, summary, timedOut } = launchHistory(snapshot, now);
  const left =
    timedOut > 0
      ? [`Left out: ${counted(timedOut, 'launch', 'launches')} that continued only when a hook timed out.`]
      : [];
  if (snapshot.activities.state === 'unreadable') return ["The group's activities could not be read."];
  if (!summary) return ['No finished launch to measure.', ...left];
  const figures = `${counted(summary.count, 'launch', 'launches')}: ${summaryText(summary)}.`;
  return [figures, ...histogram(seconds).map((row) => `  ${row}`), ...left];
}

function currentText({ setting, current }: Recommendation): string {
  if (current !== null) return `${current} s`;
  return IN_TOOL[setting] ? 'not known' : 'not set';
}

function recommendedText({ current, recommended }: Recommendation): string {
  if (recommended === null) return 'none';
  return recommended === current ? 'keep' : `${recommended} s`;
}

function waitLines(waits: readonly Recommendation[], paint: Paint): string[] {
  const row = (label: string, current: string, recommended: string): string =>
    `${label.padEnd(31)}${current.padStart(9)}${recommended.padStart(13)}`;
  return [
    paint('bold', row('WAIT', 'CURRENT', 'RECOMMENDED')),
    ...waits.flatMap((wait) => [
      row(LABELS[wait.setting], currentText(wait), recommendedText(wait)),
      paint('dim', `  ${printable(wait.reason)}`),
    ]),
  ];
}

function estimateLines({ current, recommended, reason }: Recommendation): string[] {
  const last = current === null ? '' : ` The last one took ${duration(current)}.`;
  return recommended === null ? [reason] : [`About ${duration(recommended)}.${last}`, reason];
}

/** What `tune` prints. When it recommends no wait, it says why once and goes straight to the notes. */
export function tuningParagraphs(tuning: Tuning, paint: Paint): string[] {
  const { snapshot, report } = tuning;
  const styles = stylesOf(paint);
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[styles.heading(title), ...lines].join('\n')] : [];
  const opening = `${printable(placeOf(snapshot.subject))} ${stateWords(snapshot)}.`;
  const notes = reportParagraphs(
    { ...report, notes: report.notes.filter(({ severity }) => severity !== 'info') },
    paint,
  );
  if (managerIn(snapshot) || lastingFault(report.notes, report.waits))
    return [`${opening}\n${printable(report.waits[0]?.reason ?? '')}`, ...notes];

  const waits = report.waits.filter(
    ({ setting }) => setting !== 'refreshDuration' && (IN_TOOL[setting]?.includes(snapshot.dialect) ?? true),
  );
  const changes = waits.flatMap(({ change }) => change ?? []);
  const diff = changes.length > 0 ? writeSnippet(changes, snapshot).split('\n') : [];
  return [
    opening,
    ...titled('LAUNCH TIMES', launchLines(tuning)),
    [...waitLines(waits, paint), ...(CAVEATS[snapshot.dialect] ?? [])].join('\n'),
    ...titled(
      'REFRESH DURATION',
      report.waits.filter(({ setting }) => setting === 'refreshDuration').flatMap(estimateLines),
    ),
    ...titled(
      'CHANGES',
      diff.map((line) => `  ${styles.snippet(printable(line))}`.trimEnd()),
    ),
    ...notes,
  ];
}
