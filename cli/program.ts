import { Command, CommanderError } from 'commander';
import { printable } from '../core/text/quote.js';
import manifest from '../package.json' with { type: 'json' };
import { UserError } from '../readers/input/user-error.js';
import { checkCommand } from './check/command.js';
import { diagnoseCommand } from './diagnose/command.js';
import { doctorCommand } from './doctor/command.js';
import { explainCommand } from './explain/command.js';
import type { Io } from './io.js';
import { examples } from './options.js';
import { replayCommand } from './replay/command.js';
import { tuneCommand } from './tune/command.js';

// Each command.ts only declares its command, and imports the work when it runs.
// That keeps start-up short.
const COMMANDS = [explainCommand, diagnoseCommand, checkCommand, tuneCommand, replayCommand, doctorCommand];

function createProgram(io: Io): Command {
  const program = new Command('asg-guardrail')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', examples('asg-guardrail explain deploy.log', 'asg-guardrail diagnose web'))
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text, write) =>
        write(
          `asg-guardrail: ${printable(
            text
              .replace(/^error: /, '')
              .trim()
              .replaceAll('\n', ' '),
          )}\n`,
        ),
    });
  for (const command of COMMANDS) program.addCommand(command(io).copyInheritedSettings(program));
  return program;
}

/** Exit 1 means that a fault was found, so nothing else may give it. */
export const COULD_NOT_RUN = 2;

/** Says in one line why the command could not run, and gives the exit code for that. */
export function reportFailure(error: unknown, io: Io): number {
  const message = error instanceof Error ? error.message : String(error);
  const hint =
    error instanceof UserError ? '' : ' (This is a fault in asg-guardrail. ASG_GUARDRAIL_DEBUG=1 shows where.)';
  const stack = io.env.ASG_GUARDRAIL_DEBUG && error instanceof Error ? (error.stack?.split('\n') ?? []) : [];
  for (const line of [`asg-guardrail: ${message}${hint}`, ...stack]) io.stderr.write(`${printable(line)}\n`);
  return COULD_NOT_RUN;
}

/** Runs one command line and gives its exit code: 1 for an error found, 2 when the command could not run. */
export async function run(args: readonly string[], io: Io): Promise<number> {
  try {
    await createProgram(io).parseAsync(args, { from: 'user' });
    return io.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return reportFailure(error, io);
  }
}
