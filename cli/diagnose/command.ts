import { Command, InvalidArgumentError } from 'commander';
import type { Io } from '../io.js';
import { dialectOption, examples, formatOption, profileOption, regionOption } from '../options.js';
import type { DiagnoseFlags } from './run.js';

function toSeconds(text: string): number {
  const match = /^(?:(\d{1,4})h)?(?:(\d{1,6})m)?(?:(\d{1,8})s?)?$/.exec(text);
  if (!match || text === '') throw new InvalidArgumentError('Give a time such as 600, 90s, 20m or 1h30m.');
  const [, hours = 0, minutes = 0, seconds = 0] = match;
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

export function diagnoseCommand(io: Io): Command {
  return new Command('diagnose')
    .summary('examine a live group, or every group in a Region')
    .description('Examines a live group, or every group in a Region. It only reads, and needs nothing deployed.')
    .argument('[group]', 'the name of an Auto Scaling group (default: all of them)')
    .option('--wait', 'follow the group until it settles, or until waiting cannot help')
    .option('--timeout <time>', 'the longest --wait, such as 90s, 20m or 2h (default: 1h)', toSeconds)
    .option('--save <folder>', "also save AWS's answers, without user data, for a bug report")
    .option('--from <path>', 'read saved answers in place of an account')
    .addOption(regionOption())
    .addOption(profileOption())
    .addOption(dialectOption())
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'asg-guardrail diagnose web',
        'asg-guardrail diagnose --region eu-west-1 --profile prod',
        'terraform apply && asg-guardrail diagnose web --wait --timeout 30m',
      ),
    )
    .action(async (group: string | undefined, flags: DiagnoseFlags) =>
      (await import('./run.js')).runDiagnose(group, flags, io),
    );
}
