import { parse } from 'yaml';
import * as z from 'zod/mini';
import { distinct } from '../core/model/lists.js';
import { CONFIG_VARIABLE, FALLBACK_AUDIENCE } from '../core/stack/config.js';
import { type GivenOptions, readOutputs } from '../core/stack/stack-outputs.js';

// The logical ids and the defaults here are those of 0.1.0, whose outputs hold no options. They never change.
const EXAMINE_FUNCTION = 'GuardrailExamineFunction1FB7EC8A';
const EXAMINE_LOGS = 'GuardrailExamineLogsC91640B8';
const DEFAULTS: GivenOptions = {
  email: [],
  owners: {},
  eventBus: 'default',
  excludeGroups: [],
  dialect: 'terraform',
  mailLimit: 6,
  progressMails: false,
  lastingSeconds: 300,
  recoverySeconds: 300,
  firstReminderSeconds: 14_400,
  laterReminderSeconds: 86_400,
  tuning: 'off',
  tuningCapSeconds: 3600,
  logRetentionDays: 30,
};
/** The CDK's number for a log group with no retention period. */
const FOREVER = 9999;

const template = z.object({
  Resources: z.record(z.string(), z.object({ Type: z.string(), Properties: z.optional(z.unknown()) })),
  Outputs: z.optional(z.record(z.string(), z.object({ Description: z.optional(z.string()), Value: z.unknown() }))),
});
const joinedText = z.object({ 'Fn::Join': z.tuple([z.literal(''), z.array(z.unknown())]) });
const lambda = z.object({ Environment: z.object({ Variables: z.object({ [CONFIG_VARIABLE]: joinedText }) }) });
const logGroup = z.object({ KmsKeyId: z.optional(z.string()), RetentionInDays: z.optional(z.number()) });
const subscription = z.object({
  Endpoint: z.string(),
  FilterPolicy: z.optional(z.object({ audience: z.array(z.string()) })),
});

type Resources = z.infer<typeof template>['Resources'];

function addressesOf(resources: Resources, audience: string): string[] {
  const addresses = Object.values(resources)
    .filter(({ Type }) => Type === 'AWS::SNS::Subscription')
    .map(({ Properties }) => subscription.parse(Properties))
    .filter(({ FilterPolicy }) => (FilterPolicy?.audience ?? [FALLBACK_AUDIENCE]).includes(audience))
    .map(({ Endpoint }) => Endpoint);
  return distinct(addresses);
}

function optionsOfResources(resources: Resources): GivenOptions {
  const { Variables } = lambda.parse(resources[EXAMINE_FUNCTION]?.Properties).Environment;
  const [, pieces] = Variables[CONFIG_VARIABLE]['Fn::Join'];
  // What the stack made itself is a reference, and becomes an empty text.
  const config = JSON.parse(pieces.filter((piece) => typeof piece === 'string').join(''));
  const logs = logGroup.parse(resources[EXAMINE_LOGS]?.Properties ?? {});
  const found: GivenOptions = {
    ...config,
    ...config.timings,
    email: addressesOf(resources, FALLBACK_AUDIENCE),
    topicArn: config.topicArn || undefined,
    owners: Object.fromEntries(config.owners.map((owner: string) => [owner, addressesOf(resources, owner)])),
    kmsKeyArn: logs.KmsKeyId,
    logRetentionDays: logs.RetentionInDays ?? FOREVER,
  };
  const given = [...Object.keys(DEFAULTS), 'topicArn', 'chatTopicArn', 'ownerTag', 'kmsKeyArn'].filter(
    (option) => JSON.stringify(found[option]) !== JSON.stringify(DEFAULTS[option]),
  );
  return Object.fromEntries(given.map((option) => [option, found[option]]));
}

/** The options that made a deployed template. Undefined if this repository did not make it. */
export function optionsOfTemplate(body: string): { options: GivenOptions; doubtful: string[] } | undefined {
  const { Resources, Outputs = {} } = template.parse(parse(body));
  if (!Resources[EXAMINE_FUNCTION]) return undefined;
  // A stack whose first deploy failed halfway has its outputs only in its template.
  const recorded = readOutputs(
    Object.values(Outputs).map(({ Description, Value }) => ({ Description, OutputValue: String(Value) })),
  ).options;
  if (recorded) return { options: recorded, doubtful: [] };
  const options = optionsOfResources(Resources);
  // GetTemplate gives "?" for each character outside ASCII.
  return { options, doubtful: Object.keys(options).filter((option) => JSON.stringify(options[option]).includes('?')) };
}
