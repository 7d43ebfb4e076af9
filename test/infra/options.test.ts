import { readFileSync } from 'node:fs';
import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { EventBus } from 'aws-cdk-lib/aws-events';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { expect, it } from 'vitest';
import { DEFAULT_OPTIONS, labelOf } from '../../core/stack/config.js';
import { AsgGuardrail } from '../../infra/index.js';
import { OPTION_NAMES, OptionError } from '../../infra/settings.js';
import { ACCOUNT } from '../support/account.js';
import { EMAIL, functionsOf, KEY, propertiesOf, stackWith, TOPIC, templateWith } from './synth.js';

const configWith = (context) => functionsOf(templateWith({ email: EMAIL, ...context })).examine.config;

it('hands the functions the default options', () => {
  expect(configWith({})).toMatchObject({ ...DEFAULT_OPTIONS, eventBus: 'default', stack: 'AsgGuardrail' });
});

it.each([
  ['as -c gives them', (value) => (typeof value === 'string' ? value : JSON.stringify(value))],
  ['as cdk.json gives them', (value) => value],
])('reads the options %s', (_name, spell) => {
  const same = { dialect: 'cdk', mailLimit: 3, progressMails: true, ownerTag: '2024', excludeGroups: ['a,b', 'ci-*'] };
  const timings = { lastingSeconds: 0, recoverySeconds: 60, firstReminderSeconds: 900, laterReminderSeconds: 7200 };
  const options = { ...same, ...timings, owners: { shop: 'shop@example.com' } };
  const context = Object.fromEntries(Object.entries(options).map(([key, value]) => [key, spell(value)]));
  expect(configWith(context)).toMatchObject({ ...same, timings, owners: ['shop'] });
});

it('labels the stack with its account, unless it is given a label', () => {
  expect(labelOf(configWith({}))).toBe(ACCOUNT);
  expect(labelOf(configWith({ label: 'prod eu-1' }))).toBe('prod eu-1');
});

it('splits lists at commas, and subscribes an address once', () => {
  const template = templateWith({
    email: `${EMAIL}, o'neil+aws@mail.example.co.uk,${EMAIL}`,
    excludeGroups: 'ci-*, batch',
    logRetentionDays: '7',
  });
  expect(propertiesOf(template, 'AWS::SNS::Subscription').map(({ Endpoint }) => Endpoint)).toEqual([
    EMAIL,
    "o'neil+aws@mail.example.co.uk",
  ]);
  expect(functionsOf(template).sweep.config.excludeGroups).toEqual(['ci-*', 'batch']);
  template.allResourcesProperties('AWS::Logs::LogGroup', { RetentionInDays: 7 });
});

it("keeps users' text as it is in the configuration", () => {
  const excludeGroups = ['"quoted" \\ $(id)', ['$', '{AWS::Region}'].join(''), '本番\nweb'];
  expect(configWith({ excludeGroups }).excludeGroups).toEqual(excludeGroups);
});

it.each([
  [{ email: 'ops' }, 'email must be an address like you@example.com, but it is "ops".'],
  [{ email: 'ops@example' }, 'email must be an address'],
  [{ email: 'a@example.com b@example.com' }, 'email must be an address'],
  [{ email: 'a@example.com,' }, 'but it is "".'],
  [{ label: 'x'.repeat(21) }, 'label must be 1 to 20 characters'],
  [{ label: '本番' }, 'label must be'],
  [{ label: 'prod]\n' }, 'label must be'],
  [{ label: ' prod' }, 'label must be'],
  [{ topicArn: `${TOPIC}.fifo` }, 'topicArn must be the ARN of a standard SNS topic'],
  [{ topicArn: TOPIC.replace('eu-west-1', 'us-east-1') }, 'topicArn is in us-east-1, but the stack is in eu-west-1.'],
  [{ topicArn: TOPIC, chatTopicArn: TOPIC }, 'chatTopicArn must differ from topicArn'],
  [{ kmsKeyArn: 'alias/ops' }, "kmsKeyArn must be a key's ARN"],
  [{ eventBus: TOPIC }, "eventBus must be a bus's name or ARN"],
  [{ dialect: 'pulumi' }, 'dialect must be one of terraform, cloudformation, cdk, cli, but it is "pulumi".'],
  [{ mailLimit: '9' }, 'mailLimit must be a whole number from 1 to 8, but it is 9.'],
  [{ lastingSeconds: '5m' }, 'lastingSeconds must be a whole number from 0 to 86400, but it is "5m".'],
  [{ progressMails: 'yes' }, 'progressMails must be true or false'],
  [{ logRetentionDays: '10' }, 'logRetentionDays must be one of 1, 3, 5, 7, 14'],
  [{ ownerTag: 'team' }, 'ownerTag needs owners'],
  [{ owners: { shop: EMAIL } }, 'owners needs ownerTag'],
  [{ ownerTag: 'team', owners: 'shop=a@example.com' }, 'owners must map each owner to addresses'],
  [{ ownerTag: 'team', owners: { shop: 'nobody' } }, 'owners.shop must be an address'],
  [{ ownerTag: 'team', owners: { shop: [] } }, 'owners.shop has no address.'],
  [{ ownerTag: 'team', owners: { default: EMAIL } }, 'owners cannot list "default".'],
  [{ ownerTag: 'team', owners: { shop: EMAIL }, email: '', topicArn: TOPIC }, 'owners needs email'],
  [{ excludeGroups: Array(20).fill('x'.repeat(200)) }, "fit in a Lambda's environment"],
  [{ emails: EMAIL }, 'emails is not an option. Did you mean email?'],
  [{ kmsKey: KEY }, 'Did you mean kmsKeyArn?'],
])('refuses %j', (context, message) => {
  const attempt = () => stackWith({ email: EMAIL, ...context });
  expect(attempt).toThrow(OptionError);
  expect(attempt).toThrow(message);
});

it('refuses a prop that it does not have', () => {
  expect(() => new AsgGuardrail(new Stack(), 'Guardrail', { email: EMAIL, mail: 1 })).toThrow('mail is not an option');
});

it('marks a stack that would mail nobody as an error, and still builds it for `cdk destroy`', () => {
  Annotations.fromStack(stackWith({})).hasError('*', Match.stringLikeRegexp('-c email=you@example.com'));
  Annotations.fromStack(stackWith({ topicArn: TOPIC })).hasNoError('*', Match.anyValue());
});

it("takes resources and parameters from the user's own stack", () => {
  const stack = new Stack(new App(), 'Platform');
  new AsgGuardrail(stack, 'Guardrail', {
    email: new CfnParameter(stack, 'Address').valueAsString,
    topicArn: new Topic(stack, 'Mail').topicArn,
    eventBus: new EventBus(stack, 'Bus').eventBusArn,
    kmsKeyArn: new Key(stack, 'Key').keyArn,
  });
  const template = Template.fromStack(stack);
  const { config, statements } = functionsOf(template).examine;
  expect(config).toMatchObject({ topicArn: expect.stringMatching(/^Mail/), eventBus: expect.stringMatching(/^Bus/) });
  expect(statements.find(({ actions }) => actions.includes('events:PutEvents')).resources).toEqual([config.eventBus]);
  template.hasResourceProperties('AWS::SNS::Subscription', { Endpoint: { Ref: 'Address' } });
});

it('documents every option, with its default', () => {
  const page = readFileSync('docs/deploying.md', 'utf8').split('\n## Options')[1].split('\n#')[0];
  const documented = Object.fromEntries(
    [...page.matchAll(/^\| `(\w+)` +\| (.+?) +\|/gm)].map((row) => [row[1], row[2]]),
  );
  expect(Object.keys(documented)).toEqual(OPTION_NAMES);
  const { dialect, mailLimit, progressMails, timings } = DEFAULT_OPTIONS;
  for (const [option, value] of Object.entries({ dialect, mailLimit, progressMails, ...timings })) {
    expect(documented[option]).toBe(`\`${value}\``);
  }
});
