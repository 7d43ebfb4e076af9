import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { describe, expect, it } from 'vitest';
import { readOutputs } from '../../core/stack/stack-outputs.js';
import { AsgGuardrail } from '../../infra/index.js';
import { ACCOUNT } from '../support/account.js';
import { deployedWith, EMAIL, EVERYTHING, outputsOf, propertiesOf, stackWith, templateWith } from './synth.js';

const FIRST = {
  ...EVERYTHING,
  email: [EMAIL],
  label: 'prod eu',
  logRetentionDays: 365,
  tuning: 'publish',
  lastingSeconds: 0,
};
const first = templateWith(FIRST);
const optionsIn = (template) => readOutputs(outputsOf(template)).options;
const deployed = deployedWith(optionsIn(first));
const errorsOf = (stack) =>
  Annotations.fromStack(stack)
    .findError('*', Match.anyValue())
    .map(({ entry }) => entry.data);

it.each([[{}], [{ email: EMAIL }]])('changes nothing in a deploy with only %j', (context) => {
  const stack = stackWith(context, deployed);
  expect(errorsOf(stack)).toEqual([]);
  expect(Template.fromStack(stack).toJSON()).toEqual(first.toJSON());
  Annotations.fromStack(stack).hasInfo('*', Match.stringLikeRegexp('Kept from the deployed stack: .*kmsKeyArn'));
});

it('changes what is given, and turns off what is reset', () => {
  const { kmsKeyArn, owners, ownerTag, ...rest } = FIRST;
  const template = templateWith({ tuning: 'off', reset: 'kmsKeyArn, owners,ownerTag' }, deployed);
  expect(optionsIn(template)).toEqual({ ...rest, tuning: 'off' });
  expect(JSON.stringify(template.toJSON())).not.toContain(kmsKeyArn);
});

it.each([
  [
    { email: 'you@example.com' },
    `remove ${EMAIL} from email. To keep everyone, use -c email=${EMAIL},you@example.com.`,
  ],
  [
    { email: '', topicArn: EVERYTHING.chatTopicArn, reset: 'topicArn,chatTopicArn,owners,ownerTag' },
    `remove ${EMAIL} from email`,
  ],
  [{ owners: { data: 'etl@example.com' } }, 'remove shop@example.com (shop) from owners'],
])('stops %j, which would unsubscribe someone', (context, message) => {
  expect(errorsOf(stackWith(context, deployed))).toEqual([expect.stringContaining(message)]);
});

it.each([
  [{ email: `you@example.com,${EMAIL}` }, true],
  [{ email: 'you@example.com', reset: 'email' }, false],
])('lets %j through', (context, stays) => {
  const stack = stackWith(context, deployed);
  expect(errorsOf(stack)).toEqual([]);
  const addresses = propertiesOf(Template.fromStack(stack), 'AWS::SNS::Subscription').map(({ Endpoint }) => Endpoint);
  expect([addresses.includes('you@example.com'), addresses.includes(EMAIL)]).toEqual([true, stays]);
});

it.each([[undefined], [`${EVERYTHING.chatTopicArn}-old`]])(
  'stops a move from the topic %s until it is reset',
  (old) => {
    const found = deployedWith({ email: EMAIL, ...(old && { topicArn: old }) });
    const topicArn = EVERYTHING.chatTopicArn;
    expect(errorsOf(stackWith({ topicArn }, found))).toEqual([expect.stringContaining('add -c reset=topicArn.')]);
    expect(errorsOf(stackWith({ topicArn, reset: 'topicArn' }, found))).toEqual([]);
    expect(errorsOf(stackWith({ topicArn }, deployedWith({ topicArn })))).toEqual([]);
    expect(errorsOf(stackWith({ topicArn }, deployedWith({})))).toEqual([]);
  },
);

it.each([
  ['of a newer release', deployedWith({ email: EMAIL, pager: true }), 'pager', { reset: 'pager' }],
  [
    'that came back garbled',
    deployedWith({ email: EMAIL, excludeGroups: ['??'] }, ['excludeGroups']),
    'excludeGroups',
    { excludeGroups: '本番' },
  ],
])('stops for an option %s, until the deploy names it', (_name, found, option, context) => {
  expect(errorsOf(stackWith({}, found))).toEqual([expect.stringContaining(option)]);
  expect(errorsOf(stackWith(context, found))).toEqual([]);
});

it.each([
  [{ reset: 'kmsKey' }, 'reset lists "kmsKey", which is not an option.'],
  [{ rest: 'owners' }, 'Did you mean reset?'],
  [{ reset: 'owners' }, 'The deployed stack has ownerTag. To drop that, add ownerTag to -c reset=.'],
])('refuses %j', (context, message) => {
  expect(() => stackWith(context, deployed)).toThrow(message);
});

describe('a deployed stack that was not read', () => {
  const unread = { state: 'unread', reason: 'Sign in first.' };
  const needed = (template) =>
    Object.entries(template.toJSON().Parameters).flatMap(([name, { Default }]) => (Default === undefined ? name : []));

  it('gives a template that no deploy takes unasked, even after an earlier one was allowed', () => {
    const stack = stackWith({ email: EMAIL }, unread);
    expect(errorsOf(stack)).toEqual([]);
    Annotations.fromStack(stack).hasInfo('*', Match.stringLikeRegexp('Sign in first'));
    const names = needed(Template.fromStack(stack));
    expect(names).toEqual([expect.stringMatching(/^DeployedOptionsWereNotRead/)]);
    expect(needed(templateWith(FIRST, unread))).not.toEqual(names);
  });

  it('differs from one that was, whose template is bound to its account', () => {
    expect([needed(first), stackWith({}, deployed).account]).toEqual([[], ACCOUNT]);
  });
});

describe('the outputs', () => {
  it('hold 300 addresses and any text, in short values of plain ASCII', () => {
    const team = (name) => Array.from({ length: 150 }, (_, i) => `person-${i}@${name}.example.com`);
    const options = {
      email: [EMAIL],
      ownerTag: 'équipe',
      owners: { 'the shop': team('shop'), '本番 🚀': team('data') },
    };
    const outputs = outputsOf(templateWith(options));
    expect(outputs.length).toBeLessThan(200);
    for (const { OutputValue } of outputs) expect(OutputValue).toMatch(/^[!-~]{1,1024}$/);
    const read = readOutputs(outputs.toReversed());
    expect([read.options, read.outputs.addresses.split(',').length]).toEqual([options, 301]);
  });

  it("hold the tokens of the user's own app", () => {
    const stack = new Stack(new App(), 'Platform');
    new AsgGuardrail(stack, 'Guardrail', {
      email: [new CfnParameter(stack, 'Address').valueAsString, EMAIL],
      mailLimit: 2,
    });
    expect(optionsIn(Template.fromStack(stack))).toEqual({ email: ['Address', EMAIL], mailLimit: 2 });
  });

  it('hold a list that is one token', () => {
    const stack = new Stack(new App(), 'Platform');
    const excludeGroups = new CfnParameter(stack, 'Groups', { type: 'CommaDelimitedList' }).valueAsList;
    new AsgGuardrail(stack, 'Guardrail', { email: EMAIL, excludeGroups });
    Template.fromStack(stack).hasOutput('*', {
      Description: 'asg-guardrail: option excludeGroups',
      Value: Match.objectLike({}),
    });
  });
});
