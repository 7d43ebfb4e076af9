import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { MOTO_REGION } from './moto.js';
import { runProgram } from './tools.js';

/** Gives the real `cdk synth`. Its cdk.out is outside the checkout, so a bundle there cannot lean on node_modules. */
export function useSynth() {
  const root = mkdtempSync(join(tmpdir(), 'asg-guardrail-synth-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return async (context) => {
    const folder = mkdtempSync(join(root, 'cdk.out-'));
    const values = Object.entries(context).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    // A build would rewrite dist/ while other files use it.
    const args = ['synth', '--quiet', '--no-notices', '--build', 'true', '--output', folder, ...values];
    const result = await runProgram('node_modules/.bin/cdk', args, { env: { AWS_REGION: MOTO_REGION } });
    const readTemplate = () => {
      if (result.exit !== 0) throw new Error(`cdk synth failed:\n${result.stderr}`);
      return JSON.parse(readFileSync(join(folder, 'AsgGuardrail.template.json'), 'utf8'));
    };
    return { ...result, folder, readTemplate };
  };
}
