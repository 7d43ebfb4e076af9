import type { Node } from 'constructs';
import { distance } from 'fastest-levenshtein';
import type { Request } from './redeploy.js';
import { OPTION_NAMES, OPTION_TYPES, OptionError } from './settings.js';

/** The context key that lists the options whose deployed value is to be dropped. */
const RESET = 'reset';
const KEYS: string[] = [...OPTION_NAMES, RESET];

const asList = (text: string): unknown => (text.trim() === '' ? [] : text.split(',').map((item) => item.trim()));

/** Text that is not JSON is passed on, so that the option's own check says what it must be. */
function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** `-c key=value` always gives text, while cdk.json gives any JSON value. */
function fromContext(value: unknown, type: unknown): unknown {
  if (typeof value !== 'string' || type === 'string') return value;
  return type === 'array' && !value.startsWith('[') ? asList(value) : asJson(value);
}

/** The CDK ignores a key that nothing reads, so a misspelled `kmsKeyArn` would deploy with no key and no warning. */
function refuseMisspelled(keys: string[]): void {
  for (const key of keys.filter((one) => !KEYS.includes(one))) {
    const lower = key.toLowerCase();
    const meant = KEYS.find((option) =>
      [lower, `${lower}arn`, `${lower}seconds`].some((spelling) => distance(spelling, option.toLowerCase()) <= 2),
    );
    if (meant) throw new OptionError(`${key} is not an option. Did you mean ${meant}?`);
  }
}

/** What CDK context asks for. The construct checks the values. */
export function requestFromContext(node: Node): Request {
  const context: Record<string, unknown> = node.getAllContext();
  refuseMisspelled(Object.keys(context));
  const given = OPTION_NAMES.filter((option) => context[option] !== undefined).map((option) => [
    option,
    fromContext(context[option], OPTION_TYPES[option]),
  ]);
  return { given: Object.fromEntries(given), reset: [fromContext(context[RESET] ?? [], 'array')].flat().map(String) };
}
