import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, folderWith } from '../../support/cli.js';
import { MOTO_REGION } from './moto.js';
import { outputOf, runProgram, tool } from './tools.js';

/** The provider takes its endpoint from the environment, which points at moto. */
export const AWS_PROVIDER = `provider "aws" {
  region                      = "${MOTO_REGION}"
  skip_metadata_api_check     = true
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}`;

/** Real Terraform in a folder that lasts for one test. */
export async function workspace(files) {
  const cwd = folderWith({ ...files, 'cli.tfrc': '' });
  const options = { cwd, env: { TF_CLI_CONFIG_FILE: join(cwd, 'cli.tfrc'), CHECKPOINT_DISABLE: '1' } };
  const terraform = (...args) => outputOf(tool('bin/terraform'), args, options);
  const write = (name, content) =>
    writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
  await terraform('init', `-plugin-dir=${tool('plugins')}`);
  return {
    write,
    set: (variables) => write('terraform.tfvars.json', variables),
    apply: (...args) => terraform('apply', '-auto-approve', ...args),
    attempt: (...args) => runProgram(tool('bin/terraform'), args, options),
    /** Plans, and gives the plan as printed, the addresses that it changes, and what `check` says. */
    async plan() {
      const printed = await terraform('plan', '-out=tfplan');
      const json = await terraform('show', '-json', 'tfplan');
      write('plan.json', json);
      const changes = JSON.parse(json).resource_changes.filter(({ change }) => change.actions[0] !== 'no-op');
      const touched = Object.fromEntries(changes.map(({ address, change }) => [address, change.actions.join()]));
      return { printed, touched, ...(await cliJson(['check', join(cwd, 'plan.json')])) };
    },
  };
}
