import { App } from 'aws-cdk-lib';
import { readDeployed } from '../account/deployed-options.js';
import { DEFAULT_STACK_NAME } from '../core/stack/stack-outputs.js';
import { OptionError } from './settings.js';
import { createStack } from './stack.js';

const { CDK_DEFAULT_ACCOUNT: account, CDK_DEFAULT_REGION: region } = process.env;
const deployed = await readDeployed(DEFAULT_STACK_NAME, { account, region });

try {
  createStack(new App(), region, deployed);
} catch (error) {
  if (!(error instanceof OptionError)) throw error;
  console.error(`asg-guardrail: ${error.message}`);
  process.exit(2);
}
