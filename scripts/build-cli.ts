import { chmod, writeFile } from 'node:fs/promises';
import { basename, parse } from 'node:path';
import { type BuildOptions, build, type Metafile, type OnResolveArgs, type Plugin } from 'esbuild';
import { QUICK_COMMANDS } from '../cli/quick-bundles.js';
import { CATALOGUE } from '../core/causes/catalogue.js';
import { keywordsOf } from '../core/diagnosis/keywords.js';
import { patternsOf, TIERS } from '../core/diagnosis/recognise.js';
import { BUNDLE } from './bundle-options.js';

const CLI = { ...BUNDLE, target: 'node20.19', outdir: 'dist/cli' } satisfies BuildOptions;

/** Finding these would take a sixth of the time that `explain` has. */
function builtKeywords(): string {
  const patterns = CATALOGUE.flatMap((cause) => TIERS.flatMap((tier) => patternsOf(cause, tier)));
  return JSON.stringify(Object.fromEntries(patterns.map((pattern) => [pattern.source, keywordsOf(pattern)])));
}

/** Leaves out what the other commands import when they run, and all that reads an account. */
function onlyFor(command: string): Plugin {
  const isUnused = ({ importer, path }: OnResolveArgs): boolean => {
    const { dir, name } = parse(importer);
    if (basename(dir) === 'commands') return name !== command;
    return name === 'open-account' || (name === 'run-check' && path === './live.js');
  };
  return {
    name: 'only-for',
    setup({ onResolve }) {
      onResolve({ filter: /^\./ }, (args) =>
        args.kind === 'dynamic-import' && isUnused(args) ? { path: args.path, external: true } : undefined,
      );
    },
  };
}

/** Writes dist/cli: the launcher, the whole program in chunks, and a bundle for each command that must start quickly. */
export async function buildCli(): Promise<{ metafile: Metafile }[]> {
  const results = await Promise.all([
    build({ ...CLI, entryPoints: { main: 'cli/launch.ts' }, format: 'cjs', banner: { js: "'use strict';" } }),
    build({ ...CLI, entryPoints: { program: 'cli/main.ts' }, splitting: true, outExtension: { '.js': '.mjs' } }),
    ...QUICK_COMMANDS.map((name) =>
      build({
        ...CLI,
        entryPoints: { [name]: 'cli/main.ts' },
        define: { BUILT_KEYWORDS: builtKeywords() },
        plugins: [onlyFor(name)],
        // The launcher runs it as a script, and calls the function that the script gives.
        format: 'cjs',
        banner: { js: "(function(require){'use strict';" },
        footer: { js: '})' },
      }),
    ),
  ]);
  // Node.js starts CommonJS sooner than an ES module.
  await writeFile('dist/cli/package.json', '{ "type": "commonjs" }\n');
  await chmod('dist/cli/main.js', 0o755);
  return results;
}
