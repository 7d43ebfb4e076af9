import { Option } from 'commander';
import { DIALECTS } from '../core/model/dialect.js';

export function formatOption(...extra: string[]): Option {
  return new Option('--format <format>', 'how to print the result').choices(['text', 'json', ...extra]).default('text');
}

export function dialectOption(): Option {
  return new Option('--dialect <dialect>', 'how to write fixes, unless the group or the input decides').choices(
    DIALECTS,
  );
}

export function regionOption(): Option {
  return new Option('--region <region>', 'the AWS Region (default: as for the AWS CLI)');
}

export function profileOption(): Option {
  return new Option('--profile <name>', 'the AWS profile (default: as for the AWS CLI)');
}

/** The text that follows a command's help. */
export function examples(...lines: string[]): string {
  return `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
