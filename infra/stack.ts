import { type App, Stack } from 'aws-cdk-lib';
import { DEFAULT_STACK_NAME } from '../core/stack/stack-outputs.js';
import { AsgGuardrail } from './asg-guardrail.js';
import { propsFromContext } from './context.js';

/** The guardrail alone in a stack, with its options from CDK context. */
export function createStack(app: App, region?: string): Stack {
  const stack = new Stack(app, DEFAULT_STACK_NAME, {
    description: 'asg-guardrail: says why an Auto Scaling group cannot launch or refresh',
    env: { region },
  });
  new AsgGuardrail(stack, 'Guardrail', propsFromContext(app.node));
  return stack;
}
