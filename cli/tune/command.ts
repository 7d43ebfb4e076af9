import { Command, Option } from 'commander';
import type { Dialect } from '../../core/model/dialect.js';
import { DEFAULT_OPTIONS } from '../../core/stack/config.js';
import { UserError } from '../../readers/input/user-error.js';
import type { Io } from '../io.js';
import { type AccountOptions, openAccount } from '../open-account.js';
import { dialectOption, examples, formatOption, profileOption, regionOption } from '../options.js';
import { painter, printJson, printParagraphs } from '../print.js';

interface TuneOptions extends AccountOptions {
  format: 'text' | 'json';
  dialect?: Dialect;
  apply?: boolean;
  yes?: boolean;
}

async function tune(name: string, options: TuneOptions, io: Io): Promise<void> {
  const { format, dialect = DEFAULT_OPTIONS.dialect, apply, yes } = options;
  // An empty name would match every group.
  if (name === '') throw new UserError("the group's name is empty. Name a group.");
  if (yes && !apply) throw new UserError('--yes works only with --apply. Add --apply, or remove --yes.');
  if (apply && !yes && !io.stdin.isTTY)
    throw new UserError('--apply asks before it writes, and there is no terminal. Add --yes.');
  const [{ tuneGroup }, { tuningParagraphs }] = await Promise.all([
    import('./tune-group.js'),
    import('./tuning-text.js'),
  ]);
  const opened = await openAccount(options, io);
  const tuning = await tuneGroup(opened, name, dialect);
  if (format === 'text') printParagraphs(io, tuningParagraphs(tuning, painter(io)));
  const raised = apply ? await (await import('./apply.js')).applyRaise(opened, tuning, !yes, io) : undefined;
  const { account, region } = tuning.snapshot.subject;
  if (format === 'json') printJson(io, { ...tuning.report, read: [{ account, region }], raised });
}

export function tuneCommand(io: Io): Command {
  return new Command('tune')
    .summary("recommend waits and timeouts from a group's measured launches")
    .description(
      "Recommends waits and timeouts from a group's measured launches. It only reads, unless you pass --apply.",
    )
    .argument('<group>', 'the name of the Auto Scaling group')
    .option('--from <path>', 'read saved answers instead of a live account')
    .addOption(
      new Option('--apply', 'raise a wait if more time would have saved an instance; asks first').conflicts('from'),
    )
    .option('--yes', 'with --apply, do not ask')
    .addOption(regionOption())
    .addOption(profileOption())
    .addOption(dialectOption())
    .addOption(formatOption())
    .addHelpText('after', examples('asg-guardrail tune web', 'asg-guardrail tune web --from saved/ --dialect cdk'))
    .action((name: string, options: TuneOptions) => tune(name, options, io));
}
