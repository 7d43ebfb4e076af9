import { describe, expect, it } from 'vitest';
import { RULE_PATTERNS } from '../../core/model/events.js';
import { METRICS, SWEEP_SECONDS, TIMEOUT_SECONDS } from '../../core/stack/config.js';
import { asText, EMAIL, EVERYTHING, functionsOf, KEY, propertiesOf, TOPIC, templateWith } from './synth.js';

const plain = templateWith({ email: EMAIL });
const full = templateWith(EVERYTHING);
const [QUEUE, DEAD_LETTERS, MAIL_TOPIC] = [
  'GuardrailQueue16C1C0D4',
  'GuardrailDeadLetters4E24B8E6',
  'GuardrailTopic5763F0D4',
];
const STATEFUL = ['AWS::DynamoDB::Table', 'AWS::SQS::Queue', 'AWS::Logs::LogGroup'];

const subscriptionsOf = (template) =>
  propertiesOf(template, 'AWS::SNS::Subscription').map((one) => [
    asText(one.TopicArn),
    one.Endpoint,
    one.FilterPolicy?.audience,
  ]);
const alarmTopicsOf = (template) => [
  ...new Set(propertiesOf(template, 'AWS::CloudWatch::Alarm').flatMap((alarm) => alarm.AlarmActions.map(asText))),
];

it('keeps the logical ids of what holds state, since a new id deletes incidents and confirmations', () => {
  const types = [...STATEFUL, 'AWS::SNS::Topic', 'AWS::SNS::Subscription'];
  const idsOf = (template) => types.flatMap((type) => Object.keys(template.findResources(type)));
  const ids = [
    'GuardrailIncidents0B57EB16',
    DEAD_LETTERS,
    QUEUE,
    'GuardrailExamineLogsC91640B8',
    'GuardrailSweepLogsA560EB9D',
    MAIL_TOPIC,
    'GuardrailTopicopsexamplecom8A918E1A',
  ];
  expect(idsOf(plain)).toEqual(ids);
  expect(idsOf(full)).toEqual(expect.arrayContaining(ids));
  expect(idsOf(templateWith({ email: `first@example.com,${EMAIL}` }))).toEqual(expect.arrayContaining(ids));
});

it('leaves nothing behind when it is destroyed', () => {
  const resources = Object.values(full.toJSON().Resources);
  expect(resources.filter(({ DeletionPolicy = 'Delete' }) => DeletionPolicy !== 'Delete')).toEqual([]);
  const logGroups = propertiesOf(full, 'AWS::Lambda::Function').map((one) => asText(one.LoggingConfig.LogGroup));
  expect(logGroups).toEqual(Object.keys(full.findResources('AWS::Logs::LogGroup')));
});

it('runs both functions on Node.js 24 and arm64, and reserves no concurrency', () => {
  const functions = propertiesOf(plain, 'AWS::Lambda::Function');
  expect(functions.map((one) => [one.Runtime, one.Architectures, one.ReservedConcurrentExecutions])).toEqual([
    ['nodejs24.x', ['arm64'], undefined],
    ['nodejs24.x', ['arm64'], undefined],
  ]);
});

it('deploys the patterns that replay filters by, and a schedule for the sweep, each with the dead-letter queue', () => {
  const rules = propertiesOf(plain, 'AWS::Events::Rule');
  expect(rules.map((rule) => [rule.EventPattern ?? rule.ScheduleExpression, asText(rule.Targets[0].Arn)])).toEqual([
    ...Object.values(RULE_PATTERNS).map((pattern) => [pattern, QUEUE]),
    [`rate(${SWEEP_SECONDS / 60} minutes)`, functionsOf(plain).sweep.id],
  ]);
  for (const rule of rules) expect(asText(rule.Targets[0].DeadLetterConfig.Arn)).toBe(DEAD_LETTERS);
});

it('retries single messages, and hides a batch for longer than it can run', () => {
  const [source] = propertiesOf(plain, 'AWS::Lambda::EventSourceMapping');
  const queue = plain.toJSON().Resources[QUEUE].Properties;
  expect(source.FunctionResponseTypes).toEqual(['ReportBatchItemFailures']);
  // Lambda may wait 20 s whatever the window, so a longer one would break 30 s from event to mail.
  expect(source.MaximumBatchingWindowInSeconds).toBeLessThanOrEqual(20);
  expect(queue.VisibilityTimeout).toBeGreaterThanOrEqual(6 * TIMEOUT_SECONDS + source.MaximumBatchingWindowInSeconds);
  expect(asText(queue.RedrivePolicy.deadLetterTargetArn)).toBe(DEAD_LETTERS);
});

describe('alarms', () => {
  it('watch dead letters, the age of the queue, a silent sweep, and the bus and the chat topic', () => {
    const alarms = propertiesOf(plain, 'AWS::CloudWatch::Alarm');
    expect(alarms.map((one) => [one.MetricName, asText(one.Dimensions.at(-1).Value), one.TreatMissingData])).toEqual([
      ['ApproximateNumberOfMessagesVisible', DEAD_LETTERS, 'notBreaching'],
      ['ApproximateAgeOfOldestMessage', QUEUE, 'notBreaching'],
      [METRICS.sweeps, functionsOf(plain).sweep.config.stack, 'breaching'],
      [METRICS.failedSends, functionsOf(plain).examine.config.stack, 'notBreaching'],
    ]);
  });

  it('give a new stack one window for its first sweep, and then take silence for a fault', () => {
    const [deadLetters, age, sweep] = propertiesOf(plain, 'AWS::CloudWatch::Alarm');
    expect([deadLetters.WarmUpConfiguration, age.WarmUpConfiguration]).toEqual([undefined, undefined]);
    expect(sweep).toMatchObject({
      WarmUpConfiguration: { WarmUpPeriodDurationInMinutes: (sweep.EvaluationPeriods * sweep.Period) / 60 },
      TreatMissingData: 'breaching',
    });
  });

  it('take no notice of events that a rule lost while the first deploy was running', () => {
    const lost = propertiesOf(full, 'AWS::CloudWatch::Alarm').find((one) => /losing events/.test(one.AlarmDescription));
    expect(lost.WarmUpConfiguration).toEqual({
      WarmUpPeriodDurationInMinutes: 15,
      OnlyStartEvaluatingAfterWarmUpPeriodEnds: true,
    });
  });

  it.each([
    ['one topic', plain],
    ['routing by owner', full],
  ])('reach the fallback address, through no filter, with %s', (_name, template) => {
    const [topic, ...others] = alarmTopicsOf(template);
    expect(others).toEqual([]);
    expect(subscriptionsOf(template).filter(([one]) => one === topic)).toEqual([[topic, EMAIL, undefined]]);
    const policy = propertiesOf(template, 'AWS::SNS::TopicPolicy').find(({ Topics }) => asText(Topics[0]) === topic);
    expect(policy.PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    );
  });
});

it('gives someone in several teams one subscription, since a topic holds only one for an address', () => {
  const owners = { shop: ['ana@example.com', EMAIL], data: 'ana@example.com' };
  const subscriptions = subscriptionsOf(templateWith({ email: EMAIL, ownerTag: 'team', owners }));
  expect(subscriptions.filter(([topic]) => topic === MAIL_TOPIC)).toEqual([
    [MAIL_TOPIC, EMAIL, ['default', 'shop']],
    [MAIL_TOPIC, 'ana@example.com', ['shop', 'data']],
  ]);
});

it("uses an existing topic for mails and alarms, and does not replace that topic's policy", () => {
  const template = templateWith({ topicArn: TOPIC, email: EMAIL });
  template.resourceCountIs('AWS::SNS::Topic', 0);
  template.resourceCountIs('AWS::SNS::TopicPolicy', 0);
  expect(functionsOf(template).examine.config.topicArn).toBe(TOPIC);
  expect(alarmTopicsOf(template)).toEqual([TOPIC]);
  expect(subscriptionsOf(template)).toEqual([[TOPIC, EMAIL, undefined]]);
});

it('puts everything that it stores under a given key, and watches for events that the key shuts out', () => {
  const stores = [...STATEFUL, 'AWS::SNS::Topic'].flatMap((type) => propertiesOf(full, type));
  const keys = stores.map((one) => one.KmsMasterKeyId ?? one.KmsKeyId ?? one.SSESpecification?.KMSMasterKeyId);
  expect(keys).toEqual(Array(7).fill(KEY));
  expect(JSON.stringify(propertiesOf(full, 'AWS::CloudWatch::Alarm'))).toContain('InvocationsFailedToBeSentToDlq');
});
