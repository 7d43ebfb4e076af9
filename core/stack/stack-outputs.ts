/** The name of the stack that `cdk deploy` makes from this repository. */
export const DEFAULT_STACK_NAME = 'AsgGuardrail';

/**
 * The descriptions of the stack's outputs. `doctor` finds each output by its description,
 * because an output's key depends on where the construct sits in an app.
 */
export const OUTPUTS = {
  topicArn: 'asg-guardrail: the topic for mails',
  alarmTopicArn: 'asg-guardrail: the topic for its own alarms',
  chatTopicArn: 'asg-guardrail: the topic for chat',
  queueUrl: 'asg-guardrail: the event queue',
  deadLetterQueueUrl: 'asg-guardrail: the dead-letter queue',
  tableName: 'asg-guardrail: the incident table',
  rules: 'asg-guardrail: its rules',
  alarms: 'asg-guardrail: its alarms',
  addresses: 'asg-guardrail: the addresses that get mails',
  alarmAddresses: 'asg-guardrail: the addresses that get its own alarms',
} as const;

export type OutputName = keyof typeof OUTPUTS;

/** Joins the items of an output that is a list. No rule name, generated alarm name or address holds it. */
export const OUTPUT_SEPARATOR = ',';
