import { execFile } from 'node:child_process';

export { tool } from '../../../scripts/tools.js';

/** Runs a program to its end, with `env` added to this process's own. A failing exit code is a result. */
export function runProgram(file, args, { cwd, env, stdin = '' } = {}) {
  return new Promise((done, fail) => {
    const options = { cwd, env: { ...process.env, NO_COLOR: '1', ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(file, args, options, (error, stdout, stderr) =>
      error && typeof error.code !== 'number' ? fail(error) : done({ exit: error?.code ?? 0, stdout, stderr }),
    );
    // A program that has no use for its input may close it first.
    child.stdin.on('error', () => {}).end(stdin);
  });
}

/** The standard output of a program that must succeed. */
export async function outputOf(file, args, options) {
  const { exit, stdout, stderr } = await runProgram(file, args, options);
  if (exit !== 0) throw new Error(`${file} ${args.join(' ')} exited with ${exit}:\n${stdout}\n${stderr}`);
  return stdout;
}
