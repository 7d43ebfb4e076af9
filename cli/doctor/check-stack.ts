import type { Subject } from '../../core/model/note.js';
import type { Instant } from '../../core/model/time.js';
import { OUTPUT_SEPARATOR } from '../../core/stack/stack-outputs.js';
import type { DeployedStack, StackSummary } from './deployed-stack.js';
import {
  type Audience,
  alarmsVerdict,
  deadLettersVerdict,
  queueVerdict,
  type RuleState,
  rulesVerdict,
  stackVerdict,
  sweepVerdict,
  topicVerdict,
  type Verdict,
} from './verdicts.js';

export interface Check extends Verdict {
  check: string;
}

export interface CheckedStack {
  aws: DeployedStack;
  name: string;
  summary: StackSummary;
  where: Subject;
}

const listOf = (output: string | undefined): string[] => output?.split(OUTPUT_SEPARATOR) ?? [];

/** Every check that the stack's outputs allow, in the order of an event's way through it. */
export async function checkStack({ aws, name, summary, where }: CheckedStack, now: Instant): Promise<Check[]> {
  const { outputs } = summary;
  const whenEmpty = 'Subscribe someone to it, or deploy with -c email=you@example.com.';
  const topic = async (topicArn: string, audience: Partial<Audience>): Promise<Verdict> =>
    topicVerdict(
      await aws.subscribers(topicArn),
      { topicArn, expected: [], filtered: false, whenEmpty, ...audience },
      where,
    );
  const ruleState = async (rule: string): Promise<RuleState> => ({
    name: rule,
    enabled: await aws.isRuleEnabled(rule),
  });

  const plan: [check: string, output: string | undefined, judge: (output: string) => Promise<Verdict>][] = [
    ['rules', outputs.rules, async (rules) => rulesVerdict(await Promise.all(listOf(rules).map(ruleState)), where)],
    ['queue', outputs.queueUrl, async (url) => queueVerdict(await aws.messageCount(url))],
    [
      'dead-letters',
      outputs.deadLetterQueueUrl,
      async (url) => deadLettersVerdict(await aws.messageCount(url), url, where),
    ],
    ['sweep', outputs.tableName, async (table) => sweepVerdict(await aws.lastSweep(table), summary, now)],
    [
      'mail',
      outputs.topicArn,
      // Alarms have a topic of their own exactly when mails are routed by owner.
      (arn) => topic(arn, { expected: listOf(outputs.addresses), filtered: outputs.alarmTopicArn !== undefined }),
    ],
    [
      'chat',
      outputs.chatTopicArn,
      (arn) => topic(arn, { whenEmpty: "Add the topic to a channel's configuration in Amazon Q Developer." }),
    ],
    ['alarms', outputs.alarms, async (names) => alarmsVerdict(await aws.alarms(listOf(names)), listOf(names), where)],
    ['alarm-mail', outputs.alarmTopicArn, (arn) => topic(arn, { expected: listOf(outputs.alarmAddresses) })],
  ];
  const checks = plan.flatMap(([check, output, judge]) =>
    output === undefined ? [] : [judge(output).then((verdict) => ({ check, ...verdict }))],
  );
  return [{ check: 'stack', ...stackVerdict(summary, name, where) }, ...(await Promise.all(checks))];
}
