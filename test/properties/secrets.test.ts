import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { explainText } from '../../api/explain.js';
import { cli } from '../support/cli.js';
import { applyError, LAYOUTS, wrapped } from '../support/log-layouts.js';

const RUNS = { seed: 20_260_512, numRuns: Number(process.env.SECRET_RUNS ?? 25) };
const CLOSER = ' Launching EC2 instance failed.';

const KNOWN = [
  ['key-pair-not-found', "The key pair 'ops' does not exist"],
  ['key-pair-not-found', `The key pair deploy-2 does not exist.${CLOSER}`],
  ['security-group-not-found', `The security group 'sg-0c1d2e3f' does not exist in VPC 'vpc-0d1e2f3a'.${CLOSER}`],
  [
    'instance-profile-invalid',
    'Value (shop-web) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name',
  ],
  ['load-balancer-invalid', 'Cannot find Load Balancer shop-lb. Validating load balancer configuration failed.'],
  ['block-device-invalid', `Invalid device name /dev/sdq9.${CLOSER}`],
  [
    'launch-template-invalid',
    'You must use a valid fully-formed launch template. The request must contain the parameter MarketType.',
  ],
  [
    'insufficient-capacity',
    `We currently do not have sufficient c6i.large capacity in the Availability Zone you requested (eu-west-1a). Our system will be working on provisioning additional capacity. You can currently get c6i.large capacity by not specifying an Availability Zone in your request or choosing eu-west-1b, eu-west-1c.${CLOSER}`,
  ],
  [
    'spot-price-too-low',
    `Could not launch Spot Instances. SpotMaxPriceTooLow - Your Spot request price of 0.01 is lower than the minimum required Spot request fulfillment price of 0.0342.${CLOSER}`,
  ],
  [
    'kms-key-inaccessible',
    'Instance became unhealthy while waiting for instance to be in InService state. Termination Reason: Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state',
  ],
  [
    'signal-timeout',
    'Received 0 SUCCESS signal(s) out of 2. Unable to satisfy 100% MinSuccessfulInstancesPercent requirement',
  ],
  [
    'capacity-wait-timeout',
    "timeout while waiting for state to become 'ok' (last state: 'want at least 2 healthy instance(s) in Auto Scaling Group, have 0', timeout: 10m0s)",
  ],
];
const UNKNOWN = [['unknown', `The flux capacitor is out of phase.${CLOSER}`]];
const message = fc.constantFrom(...KNOWN, ...UNKNOWN);

/** Each has the mark in it. No rule could tell the first few from words by their looks. */
const MARK = /zqxj|73519046/i;
const secret = fc.constantFrom(
  'zqxjword',
  'Zqxjword',
  'ZqxjHorseBattery',
  'ZQXJ7KEY0EXAMPLE',
  'zqxj2',
  'zqxj/K7MDENG+bPxRfi==',
  '73519046',
  '73519046-1111-4222-8333-0a1b2c3d4e5f',
);
const other = fc
  .tuple(
    secret,
    fc.constantFrom(
      '@',
      "'@'",
      '(@)',
      'token=@',
      'password: @',
      'export DB_PASSWORD="@"',
      'The password is @.',
      "The token is '@'.",
      'using key @ for the request',
      'Retrying with mysql://app:@:3306/shop',
      'Authorization: Bearer @',
    ),
  )
  .map(([value, form]) => form.replace('@', value));

function reportOn(log) {
  const report = explainText(log, {}, 0);
  expect(JSON.stringify(report)).not.toMatch(MARK);
  return report;
}

describe.each(Object.entries(LAYOUTS))('a secret in %s', (_name, layout) => {
  it('is in no output, before, between or after messages, and their causes are found', () => {
    const property = fc.property(
      message,
      message,
      other,
      fc.constantFrom('\n', '\r\n', '\n\n'),
      (one, two, text, end) => {
        const alone = reportOn(layout(one[1], text)).notes.map(({ cause }) => cause);
        expect(alone).toContain(one[0]);
        expect(reportOn([layout(one[1], text), layout(two[1], text)].join(end)).notes).not.toEqual([]);
      },
    );
    fc.assert(property, RUNS);
  });

  it('leaves each message whole', () => {
    for (const [cause, words] of KNOWN.filter(([, one]) => one.endsWith('failed.'))) {
      expect(reportOn(layout(words, 'token=zqxj2')).notes).toMatchObject([{ cause, awsSaid: words }]);
    }
  });
});

describe('a secret is in no output', () => {
  const runs = { ...RUNS, numRuns: RUNS.numRuns * 8 };

  it('between two messages on one line', () => {
    const property = fc.property(message, other, message, ([, one], text, [, two]) => {
      expect(reportOn(`${one} ${text} ${two}`).notes).not.toEqual([]);
    });
    fc.assert(property, runs);
  });

  it('on a line that interrupts a wrapped message', () => {
    const label = fc.constantFrom(applyError, (words) => words);
    const property = fc.property(
      message,
      label,
      other,
      fc.integer({ min: 30, max: 110 }),
      fc.nat(),
      ([, words], labelled, text, width, at) => {
        const lines = wrapped(labelled(words), width);
        reportOn(lines.toSpliced(at % (lines.length + 1), 0, text).join('\n'));
      },
    );
    fc.assert(property, runs);
  });

  it('of the command, as text or as an error', async () => {
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.values(LAYOUTS)),
      message,
      other,
      async (layout, [, words], text) => {
        expect(JSON.stringify(await cli(['explain'], { stdin: layout(words, text) }))).not.toMatch(MARK);
      },
    );
    await fc.assert(property, RUNS);
  });
});

const SHUTDOWN = 'Client.InstanceInitiatedShutdown: Instance initiated shutdown';
const NO_PROFILE = 'Value (web) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name';

it.each([
  `${SHUTDOWN} Using password zqxjword for db.`,
  `${SHUTDOWN} token 'zqxj2' ${SHUTDOWN}.`,
  `${NO_PROFILE} [zqxj2] ${NO_PROFILE}`,
  "InvalidSubnetID.NotFound: The subnet ID\ntoken 'zqxj2'\n'subnet-0a1b2c3d' does not exist",
])('a secret that reads as part of the message is not quoted: %j', (log) => {
  const { notes } = explainText(log, {}, 0);
  expect(notes).not.toEqual([]);
  expect(JSON.stringify(notes)).not.toMatch(MARK);
});
