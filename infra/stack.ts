import { createHash } from 'node:crypto';
import { Annotations, type App, CfnOutput, CfnParameter, Stack } from 'aws-cdk-lib';
import { DEFAULT_STACK_NAME, type Deployed } from '../core/stack/stack-outputs.js';
import { listed } from '../core/text/words.js';
import { AsgGuardrail } from './asg-guardrail.js';
import { requestFromContext } from './context.js';
import { type Merged, mergeOptions } from './redeploy.js';
import { OptionError } from './settings.js';

/**
 * An app cannot tell `cdk synth` from `cdk deploy`, but only a deploy needs a value for each parameter.
 * A deploy reuses a parameter's last value, so the name changes with the options.
 */
function stopDeploy(stack: Stack, { options }: Merged, reason: string): void {
  const digest = createHash('sha256').update(JSON.stringify(options)).digest('hex').slice(0, 8);
  const consent = new CfnParameter(stack, `DeployedOptionsWereNotRead${digest}`, {
    description: 'This template was made without the deployed options. It turns off each one that it was not given.',
    allowedValues: ['replace-them'],
  });
  new CfnOutput(stack, 'DeployedOptions', { value: consent.valueAsString });
  Annotations.of(stack).addInfo(
    `A deploy will stop before any change, because it could lose the deployed options: they were not read. ${reason}`,
  );
}

function addGuardrail(stack: Stack, { options, kept }: Merged): void {
  try {
    new AsgGuardrail(stack, 'Guardrail', options);
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    const named = kept.filter((option) => error.message.includes(option));
    if (named.length === 0) throw error;
    throw new OptionError(
      `${error.message} The deployed stack has ${listed(named)}. To drop that, add ${named.join(',')} to -c reset=.`,
    );
  }
}

/** The guardrail alone in a stack, with its options from CDK context and from the stack that it replaces. */
export function createStack(app: App, region: string | undefined, deployed: Deployed): Stack {
  const merged = mergeOptions(requestFromContext(app.node), deployed);
  const stack = new Stack(app, DEFAULT_STACK_NAME, {
    description: 'asg-guardrail: says why an Auto Scaling group cannot launch or refresh',
    // What was read in one account says nothing about the stack in another.
    env: { region, account: deployed.state === 'read' ? deployed.account : undefined },
  });
  addGuardrail(stack, merged);
  if (deployed.state === 'unread') stopDeploy(stack, merged, deployed.reason);
  if (merged.kept.length > 0) Annotations.of(stack).addInfo(`Kept from the deployed stack: ${merged.kept.join(', ')}.`);
  // A throw would stop `cdk bootstrap` and `cdk destroy` too.
  for (const loss of merged.losses) Annotations.of(stack).addError(loss);
  return stack;
}
