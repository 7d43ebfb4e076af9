import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { LAMBDA } from '../bundle-options.js';
import { lambdaNode } from '../tools.js';
import { timed } from './processes.js';
import type { Bench, Row } from './row.js';
import { interleave, ratioOf } from './sample.js';

const CLIENT_OR_COMMAND = /(@aws-sdk\/client-[^/]+)\/dist-es\/(?:commands\/(\w+Command)|(\w+Client))\.js$/;

/** The source of a bundle that has the clients and the commands that are in examine's, and nothing else. */
async function clientsOnly(outdir: string): Promise<string> {
  const { metafile } = await build({ ...LAMBDA, entryPoints: ['functions/handlers/examine.ts'], outdir, write: false });
  const lines = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, { bytesInOutput }]) => {
      const [, from, command, client] = CLIENT_OR_COMMAND.exec(path) ?? [];
      return from && bytesInOutput > 0 ? [`export { ${command ?? client} } from '${from}';`] : [];
    });
  if (lines.length === 0) throw new Error('No SDK client was found in the examine bundle. Fix CLIENT_OR_COMMAND.');
  return lines.join('\n');
}

export async function coldImport({ folder }: Bench): Promise<Row[]> {
  const node = lambdaNode();
  const entry = join(folder, 'clients.js');
  await writeFile(entry, await clientsOnly(folder));
  await build({ ...LAMBDA, entryPoints: [entry], nodePaths: ['node_modules'], outdir: folder });
  const importing = (bundle: string) => async (): Promise<number> =>
    Number((await timed([node, 'scripts/bench/children/import.mjs', pathToFileURL(bundle).href])).report);
  const times = await interleave(31, importing('dist/lambda/examine/index.mjs'), importing(join(folder, 'index.mjs')));
  return [
    { what: 'Importing examine, over its SDK clients alone', ...ratioOf(times, 'ms'), target: ['at most', 1.25] },
  ];
}
