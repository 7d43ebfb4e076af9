import { Command } from 'commander';
import type { Io } from '../io.js';
import { dialectOption, examples, formatOption } from '../options.js';

export function replayCommand(io: Io): Command {
  return new Command('replay')
    .summary('play events through the real handlers, offline, and print the mails')
    .description(
      'Plays events through the real handlers and prints the mails. It uses saved AWS responses, and needs no credentials or network. With no path it plays the bundled samples.',
    )
    .argument(
      '[path...]',
      'a scenario: a file or folder of events and "aws ... describe-*" output, or - for standard input',
    )
    .addOption(formatOption())
    .addOption(dialectOption())
    .option('--progress-mails', 'also mail the progress of a healthy refresh, as the stack option does')
    .addHelpText('after', examples('asg-guardrail replay', 'asg-guardrail replay event.json account.json'))
    .action(async (paths, options) => (await import('./run.js')).runReplay(paths, options, io));
}
