import type { Item } from '../../account/account.js';
import type { Answers } from '../../account/saved.js';
import type { CauseId } from '../../core/model/cause-ids.js';
import type { Note } from '../../core/model/note.js';
import { MINUTE, SECOND } from '../../core/model/time.js';
import { BATCH_WINDOW_SECONDS } from '../../core/stack/config.js';
import { failureEvent, group, HOME, launch, MESSAGES, SNAPSHOT, surroundings } from './account.js';
import { type Call, invoke } from './loopback-aws.js';
import type { Row } from './row.js';
import { median } from './sample.js';

const DELAY = 50;
const ROUNDS = 7;
const NAME = 'encoders-1';
const KEY = `arn:aws:kms:${HOME.region}:${HOME.account}:key/0be0c400-0000-4000-8000-000000000001`;

interface Fault {
  name: string;
  message: string;
  /** The note that must be mailed. A read that came back empty would give another. */
  note: { cause: CauseId; basis: Note['basis'] };
  answers: Answers;
  fields?: Partial<Item<'AutoScalingGroups'>>;
}

/** A customer's key whose policy leaves out Auto Scaling. */
function keyFault(name: string, answers: Answers): Fault {
  const Statement = [{ Effect: 'Allow', Principal: { AWS: `arn:aws:iam::${HOME.account}:root` }, Action: 'kms:*' }];
  return {
    name,
    message: MESSAGES.key,
    note: { cause: 'kms-key-inaccessible', basis: 'confirmed' },
    answers: {
      EbsEncryptionByDefault: [false],
      KmsKeyId: ['alias/aws/ebs'],
      KeyMetadata: [{ KeyId: KEY, Arn: KEY, KeyState: 'Enabled', KeyManager: 'CUSTOMER' }],
      Policy: [{ Policy: JSON.stringify({ Statement }) }],
      Grants: [],
      ...answers,
    },
  };
}

const FAULTS: Fault[] = [
  {
    name: 'a placement fault',
    message: MESSAGES.placement,
    note: { cause: 'placement-group-type-unsupported', basis: 'confirmed' },
    answers: surroundings({ InstanceType: 't2.micro' }),
    fields: { PlacementGroup: 'rack' },
  },
  {
    name: 'a lasting shortage',
    message: MESSAGES.shortage,
    note: { cause: 'insufficient-capacity', basis: 'message-only' },
    answers: surroundings(),
  },
  keyFault(
    "a volume's KMS key",
    surroundings({ BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { Encrypted: true, KmsKeyId: KEY } }] }),
  ),
  keyFault("the account's default KMS key", { ...surroundings(), EbsEncryptionByDefault: [true], KmsKeyId: [KEY] }),
  keyFault("an image's KMS key", { ...surroundings({}, true), Snapshots: [{ SnapshotId: SNAPSHOT, KmsKeyId: KEY }] }),
];

/** The call that hands the mail to SNS, from a cold start with an empty table. */
async function mailCall({ name, message, note, answers, fields }: Fault): Promise<Call> {
  const now = Date.now();
  const latest = launch(NAME, now, message);
  // A shortage is mailed only once it has lasted five minutes.
  const Activities = [latest, launch(NAME, now - 6 * MINUTE, message)];
  const { calls } = await invoke({
    lambda: 'examine',
    memory: 512,
    event: { Records: [{ messageId: '1', body: failureEvent(latest) }] },
    answers: { ...answers, AutoScalingGroups: [group(NAME, 0, fields)], Activities },
    delay: DELAY,
  });
  const mail = calls.find(({ action }) => action === 'Publish');
  const sent = JSON.stringify(calls.find(({ action }) => action === 'PutEvents')?.fields ?? {});
  if (mail && sent.includes(note.cause) && sent.includes(note.basis)) return mail;
  throw new Error(`No mail with a ${note.basis} note of ${note.cause} came of ${name}. Its events: ${sent}`);
}

export async function eventToMail(): Promise<Row[]> {
  const runs = FAULTS.map((fault) => ({ fault, mails: [] as Call[] }));
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const { fault, mails } of runs) mails.push(await mailCall(fault));
  }
  const slowest = Math.max(...runs.flatMap(({ mails }) => mails.map(({ answeredAt }) => answeredAt)));
  return [
    ...runs.map(
      ({ fault, mails }): Row => ({
        what: `Round trips to the mail: ${fault.name}`,
        // A busy machine can make calls that are side by side look one after another, but never the reverse.
        figure: Math.min(...mails.map(({ depth }) => depth)),
        unit: '',
        detail: `${median(mails.map(({ answeredAt }) => answeredAt)).toFixed(0)} ms from a cold start, median of ${ROUNDS}`,
      }),
    ),
    {
      what: 'Event to mail, with the batching window',
      figure: BATCH_WINDOW_SECONDS + slowest / SECOND,
      unit: ' s',
      target: ['under', 30],
      detail: `the whole ${BATCH_WINDOW_SECONDS} s window, and the slowest of the runs above`,
    },
  ];
}
