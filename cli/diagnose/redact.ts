import { withoutEncodedMessage } from '../../core/diagnosis/recognise.js';
import type { ReadKey } from '../../core/model/reads.js';
import { TAGS } from '../../core/model/tags.js';

type Json = Record<string, unknown>;

/** Free text, credentials, rules and policies that no cause reads. */
const DROPPED = new Set([
  'UserData',
  'NotificationMetadata',
  'VersionDescription',
  'AlarmDescription',
  'StateReasonData',
  'ClientToken',
  'CreatedBy',
  'PublicKey',
  'KeyFingerprint',
  'IpPermissions',
  'IpPermissionsEgress',
  'AssumeRolePolicyDocument',
  'Constraints',
  'Association',
]);

/** AWS writes these descriptions. Users write all others. */
const AWS_DESCRIBES: ReadKey[] = ['Activities', 'TargetHealthDescriptions'];
const READ_TAGS: unknown[] = Object.values(TAGS);

/** Keys stay, because a key can fail a launch. */
function withoutValue(tag: Json): Json {
  return READ_TAGS.includes(tag.Key) ? tag : { ...tag, Value: '(not saved)' };
}

/** Conditions can hold external ids, and statement names are free text. */
function bareKeyPolicy(policy: string): string {
  try {
    return JSON.stringify(JSON.parse(policy), (name, value) =>
      ['Condition', 'Sid', 'Id'].includes(name) ? undefined : value,
    );
  } catch {
    return '';
  }
}

function fieldToSave(key: ReadKey, name: string, value: unknown): unknown {
  if (DROPPED.has(name) || (name === 'Description' && !AWS_DESCRIBES.includes(key))) return undefined;
  if (/^Tags$|^TagSet$/.test(name) && Array.isArray(value)) return value.map(withoutValue);
  // A placement group's instances may be anyone's. Only their number and zones matter.
  if (key === 'Reservations' && name === 'Instances' && Array.isArray(value)) {
    return value.map(({ InstanceId, State, Placement }: Json) => ({ InstanceId, State, Placement }));
  }
  if (typeof value !== 'string') return value;
  if (key === 'Policy' && name === 'Policy') return bareKeyPolicy(value);
  return withoutEncodedMessage(value);
}

/** One item of an answer as JSON that is fit for a bug report. */
export function redactedJson(key: ReadKey, item: unknown): string {
  return JSON.stringify(item, (name, value) => fieldToSave(key, name, value));
}
