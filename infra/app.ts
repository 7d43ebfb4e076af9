import { App } from 'aws-cdk-lib';
import type { Connection } from '../account/client-config.js';
import { readDeployed } from '../account/deployed-options.js';
import { connect } from '../cli/connect.js';
import { DEFAULT_STACK_NAME } from '../core/stack/stack-outputs.js';
import { OptionError } from './settings.js';
import { createStack } from './stack.js';

const { CDK_DEFAULT_ACCOUNT: account, CDK_DEFAULT_REGION: region } = process.env;

/** With the CLI's profile and proxy. The credentials are fetched here, where a failure says what to do. */
async function signIn(): Promise<Connection> {
  const { connection } = await connect({ region }, process.env);
  await connection.credentials?.();
  return connection;
}

const deployed = await readDeployed(DEFAULT_STACK_NAME, account, signIn);

try {
  createStack(new App(), region, deployed);
} catch (error) {
  if (!(error instanceof OptionError)) throw error;
  console.error(`asg-guardrail: ${error.message}`);
  process.exit(2);
}
