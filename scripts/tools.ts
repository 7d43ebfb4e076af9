// The programs that scripts/install-tools.sh installs.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** A path in their prefix: "bin/terraform", "clients/bin/aws", "plugins". */
export function tool(path: string): string {
  const full = join(resolve(process.env.ASG_GUARDRAIL_TOOLS || '.tools'), path);
  if (!existsSync(full)) throw new Error(`${full} is missing. "bash scripts/install-tools.sh" installs it.`);
  return full;
}

/** The Node.js that Lambda runs. */
export function lambdaNode(): string {
  return tool('bin/node');
}

/** The launcher in conda-forge's package is broken, so this calls the entry point that the package declares. */
export function cfnLint(): string[] {
  return [tool('clients/bin/python'), '-c', 'import sys; from cfnlint.runner import main; sys.exit(main())'];
}
