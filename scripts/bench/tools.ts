import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PACKAGES = ['cfn-lint=1.46.0', 'nodejs=24'];
const VARIABLE = 'ASG_GUARDRAIL_BENCH_TOOLS';
const OWN_PREFIX = resolve('.tools/bench');

function install(): void {
  console.error(`Installing ${PACKAGES.join(' ')} into .tools/bench`);
  rmSync(OWN_PREFIX, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--prefix', OWN_PREFIX, '--override-channels', '--channel', 'conda-forge'];
  const { error, status } = spawnSync('micromamba', ['create', ...options, ...PACKAGES], { stdio: 'inherit' });
  if (status === 0) return;
  const problem = error ? 'micromamba is not on the PATH' : 'micromamba failed';
  throw new Error(`${problem}. Fix that, or set ${VARIABLE} to a prefix that has: ${PACKAGES.join(' ')}`);
}

function tool(name: string): string {
  const given = process.env[VARIABLE];
  const path = join(given ? resolve(given) : OWN_PREFIX, 'bin', name);
  if (!given && !existsSync(path)) install();
  if (!existsSync(path)) throw new Error(`${path} is missing. Unset ${VARIABLE}, or install: ${PACKAGES.join(' ')}`);
  return path;
}

/** The Node.js that Lambda runs. */
export function lambdaNode(): string {
  return tool('node');
}

/** The launcher in conda-forge's package is broken, so this calls the entry point that the package declares. */
export function cfnLint(): string[] {
  tool('cfn-lint');
  return [tool('python'), '-c', 'import sys; from cfnlint.runner import main; sys.exit(main())'];
}
