import { Command } from 'commander';
import { DEFAULT_STACK_NAME } from '../../core/stack/stack-outputs.js';
import type { Io } from '../io.js';
import { examples, formatOption, profileOption, regionOption } from '../options.js';
import type { DoctorOptions } from './run.js';

export function doctorCommand(io: Io): Command {
  return new Command('doctor')
    .summary('check a deployed guardrail')
    .description('Checks that a deployed guardrail works and that its mails reach someone.')
    .argument('[stack]', 'the CloudFormation stack that holds the guardrail', DEFAULT_STACK_NAME)
    .option('--send-sample', 'send a sample note through the stack, to the addresses in its email option')
    .addOption(regionOption())
    .addOption(profileOption())
    .addOption(formatOption())
    .addHelpText('after', examples('asg-guardrail doctor --region eu-west-1', 'asg-guardrail doctor --send-sample'))
    .action(async (stack: string, options: DoctorOptions) => {
      const { runDoctor } = await import('./run.js');
      await runDoctor(stack, options, io);
    });
}
