import type { Node } from 'constructs';
import { distance } from 'fastest-levenshtein';
import type { AsgGuardrailProps } from './props.js';
import { OPTION_NAMES, OptionError } from './settings.js';

const asText = (text: string): unknown => text;
const asList = (text: string): unknown => (text.trim() === '' ? [] : text.split(',').map((item) => item.trim()));

/** Text that is not JSON is passed on, so that the option's own check says what it must be. */
function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const asListOrJson = (text: string): unknown => (text.startsWith('[') ? asJson(text) : asList(text));

/** `-c key=value` always gives text, while cdk.json gives any JSON value. */
const FROM_TEXT: Record<keyof AsgGuardrailProps, (text: string) => unknown> = {
  email: asListOrJson,
  label: asText,
  topicArn: asText,
  chatTopicArn: asText,
  ownerTag: asText,
  owners: asJson,
  eventBus: asText,
  kmsKeyArn: asText,
  excludeGroups: asListOrJson,
  dialect: asText,
  mailLimit: asJson,
  progressMails: asJson,
  lastingSeconds: asJson,
  recoverySeconds: asJson,
  firstReminderSeconds: asJson,
  laterReminderSeconds: asJson,
  tuning: asText,
  tuningCapSeconds: asJson,
  logRetentionDays: asJson,
};

/** The CDK ignores a key that nothing reads, so a misspelled `kmsKeyArn` would deploy with no key and no warning. */
function refuseMisspelled(keys: string[]): void {
  for (const key of keys.filter((one) => !Object.hasOwn(FROM_TEXT, one))) {
    const lower = key.toLowerCase();
    const meant = OPTION_NAMES.find((option) =>
      [lower, `${lower}arn`, `${lower}seconds`].some((spelling) => distance(spelling, option.toLowerCase()) <= 2),
    );
    if (meant) throw new OptionError(`${key} is not an option. Did you mean ${meant}?`);
  }
}

/** The props that CDK context sets. The construct checks their values. */
export function propsFromContext(node: Node): AsgGuardrailProps {
  const context: Record<string, unknown> = node.getAllContext();
  refuseMisspelled(Object.keys(context));
  return Object.fromEntries(
    OPTION_NAMES.map((option) => {
      const value = context[option];
      return [option, typeof value === 'string' ? FROM_TEXT[option](value) : value];
    }),
  );
}
