// Inputs near the stated limits, in the shapes that cost most. Each must end within 60 s and 1.5 GB.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MESSAGES } from './account.js';
import { CLI, costOf, type Launch } from './processes.js';
import type { Bench, Row } from './row.js';

interface LargeInput extends Launch {
  what: string;
  command: string;
  file: string;
  content(): Iterable<string>;
}

/** A log whose one fault comes last, and must be found. */
function log(what: string, megabytes: number, part: (n: number) => string): LargeInput {
  function* content(): Generator<string> {
    for (let n = 0, size = 0; size < megabytes * 1e6; n += 1000) {
      const text = Array.from({ length: 1000 }, (_, i) => part(n + i)).join('');
      size += text.length;
      yield text;
    }
    yield MESSAGES.placement;
  }
  return { what, command: 'explain', file: 'deploy.log', content, prints: 'placement-group-type-unsupported' };
}

function progress(n: number): string {
  return `2026-03-02T08:15:00.1234567Z module.service["s${n}"].aws_autoscaling_group.main: Still creating... [${n % 600}s elapsed]`;
}

/** A group with one list of 8 MB. A list of subnets is past its limit, and one in Metadata is only parsed. */
function template(what: string, place: (list: string[]) => object, launch: Launch): LargeInput {
  function content(): string[] {
    const list = Array.from({ length: 444_000 }, (_, n) => `subnet-${n.toString(16).padStart(8, '0')}`);
    const group = { Type: 'AWS::AutoScaling::AutoScalingGroup', ...place(list) };
    return [JSON.stringify({ Resources: { Web: group } })];
  }
  return { what, command: 'check', file: 'template.json', content, ...launch };
}

const INPUTS: LargeInput[] = [
  log('explain on 52 MB with no blank line', 52, (n) => `${progress(n)}\n`),
  log('explain on 253 MB with no blank line', 253, (n) => `${progress(n)}\n`),
  log('explain on one line of 200 MB', 200, (n) => `${progress(n)} `),
  template('check refuses 8 MB of subnets', (list) => ({ Properties: { VPCZoneIdentifier: list } }), { exit: 2 }),
  template('check on an 8 MB list in Metadata', (list) => ({ Metadata: list }), { prints: 'Checked 1' }),
];

export async function limits({ folder }: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { what, command, file, content, ...launch } of INPUTS) {
    const path = join(folder, file);
    await writeFile(path, content());
    const { milliseconds, megabytes } = await costOf(process.execPath, [CLI, command, path], launch);
    await rm(path);
    rows.push(
      { what: `${what}: time`, figure: milliseconds / 1000, unit: ' s', target: ['at most', 60], detail: 'one run' },
      {
        what: `${what}: memory`,
        figure: Math.round(megabytes),
        unit: ' MB',
        target: ['at most', 1500],
        detail: 'peak resident memory',
      },
    );
  }
  return rows;
}
