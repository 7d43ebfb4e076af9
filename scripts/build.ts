// Builds dist/: the CLI, the construct and each Lambda as bundles, so that no install or synth needs a bundler or Docker.
import { execFile } from 'node:child_process';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { type BuildOptions, build } from 'esbuild';
import { buildCli } from './build-cli.js';
import { BUNDLE, LAMBDA } from './bundle-options.js';
import { bundledLicences } from './bundled-licences.js';

/** CommonJS, like the CDK itself: both a `cdk init` app and an ES module can load it. */
const LIBRARY = {
  ...BUNDLE,
  format: 'cjs',
  target: 'node20.19',
  // Users read these stack traces.
  minify: false,
  external: ['aws-cdk-lib', 'constructs'],
  define: { 'import.meta.url': '__moduleUrl' },
  banner: { js: "'use strict';const __moduleUrl=require('node:url').pathToFileURL(__filename).href;" },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
} satisfies BuildOptions;

async function writeDeclarations(): Promise<void> {
  await promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json']);
  // TypeScript takes a declaration's module format from the nearest package.json.
  await writeFile('dist/types/package.json', '{ "type": "commonjs" }\n');
}

await rm('dist', { recursive: true, force: true });

const lambdas = (await readdir('functions/handlers')).filter((file) => /^(examine|sweep|tune)\.ts$/.test(file));
const [, ...bundles] = await Promise.all([
  writeDeclarations(),
  buildCli(),
  build({ ...LIBRARY, entryPoints: { index: 'infra/index.ts', 'cdk-plugin': 'infra/cdk-plugin.ts' } }),
  ...lambdas.map((file) =>
    build({ ...LAMBDA, entryPoints: [`functions/handlers/${file}`], outdir: `dist/lambda/${file.replace('.ts', '')}` }),
  ),
]);
await writeFile('dist/THIRD-PARTY-LICENSES.txt', await bundledLicences(bundles.flat().map(({ metafile }) => metafile)));
