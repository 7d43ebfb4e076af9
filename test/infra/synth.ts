import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { createStack } from '../../infra/stack.js';
import { ACCOUNT, REGION } from '../support/account.js';

// The CDK's own template validation takes seconds to start. The integration test's `cdk synth` runs it.
process.env.CDK_VALIDATION = 'false';

export const EMAIL = 'ops@example.com';
export const KEY = `arn:aws:kms:${REGION}:${ACCOUNT}:key/0b5e55ed-0000-4000-8000-000000000001`;
export const TOPIC = `arn:aws:sns:${REGION}:${ACCOUNT}:operations`;
export const CHAT_TOPIC = `arn:aws:sns:${REGION}:${ACCOUNT}:chat`;
export const CENTRAL_BUS = 'arn:aws:events:us-east-2:777788889999:event-bus/central';

/** Every option that adds a resource or a permission. */
export const EVERYTHING = {
  email: EMAIL,
  ownerTag: 'team',
  owners: { shop: 'shop@example.com' },
  chatTopicArn: CHAT_TOPIC,
  eventBus: CENTRAL_BUS,
  kmsKeyArn: KEY,
};

export const deployedWith = (options, doubtful = []) => ({ state: 'read', account: ACCOUNT, options, doubtful });
export const stackWith = (context, deployed = deployedWith({})) => createStack(new App({ context }), REGION, deployed);
export const templateWith = (context, deployed) => Template.fromStack(stackWith(context, deployed));

/** A template's outputs as DescribeStacks gives them, with each resource's logical id in place of its name. */
export const outputsOf = (template) =>
  Object.values(template.toJSON().Outputs).map(({ Description, Value }) => ({
    Description,
    OutputValue: asText(Value),
  }));

export const propertiesOf = (template, type) =>
  Object.values(template.findResources(type)).map(({ Properties }) => Properties);

/** A template's value as text, in which a reference is the logical id that it points at. */
export function asText(value) {
  if (typeof value === 'string') return value;
  if (value['Fn::Join']) return value['Fn::Join'][1].map(asText).join(value['Fn::Join'][0]);
  return value.Ref ?? value['Fn::GetAtt'][0];
}

/** Each function by its bundle's name, with its configuration and its role's statements. */
export function functionsOf(template) {
  const { Resources } = template.toJSON();
  const entries = Object.entries(template.findResources('AWS::Lambda::Function')).map(([id, { Properties }]) => {
    const statements = Resources[asText(Properties.Role)].Properties.Policies.flatMap(
      ({ PolicyDocument }) => PolicyDocument.Statement,
    ).map((one) => ({ ...one, actions: [one.Action].flat(), resources: [one.Resource].flat().map(asText) }));
    const config = JSON.parse(asText(Properties.Environment.Variables.GUARDRAIL_CONFIG));
    const actions = [...new Set(statements.flatMap((one) => one.actions))].sort();
    return [/^Guardrail(\w+)Function/.exec(id)[1].toLowerCase(), { id, config, statements, actions }];
  });
  return Object.fromEntries(entries);
}
