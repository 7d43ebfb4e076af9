import { createHash } from 'node:crypto';
import { isoDuration } from '../dialects/cloudformation.js';
import { goDuration } from '../dialects/terraform.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import { TAGS, tagValue } from '../model/tags.js';
import type { Instant } from '../model/time.js';
import { PARAMETER_ROOT } from '../model/tuning.js';
import { TERRAFORM_DEFAULT_WAIT } from './deploy-waits.js';
import { launchHistory } from './launch-history.js';
import type { Recommendation, WaitSetting } from './recommendation.js';
import { ENOUGH_SAMPLES } from './statistics.js';

/** Each wait's parameter, in the unit that its tool takes. These names are stored in accounts: never change one. */
const PARAMETERS: Record<WaitSetting, [name: string, format: (seconds: number) => string]> = {
  capacityWait: ['wait_for_capacity_timeout', goDuration],
  signalTimeout: ['signal_timeout', isoDuration],
  pauseTime: ['pause_time', isoDuration],
  gracePeriod: ['health_check_grace_period', String],
  instanceWarmup: ['instance_warmup', String],
  hookHeartbeat: ['heartbeat_timeout', String],
  checkpointDelay: ['checkpoint_delay', String],
};

/** A name with a character that SSM refuses becomes its SHA-256, which Terraform's `sha256` also gives. */
function pathLevel(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : createHash('sha256').update(name).digest('hex');
}

export function parameterPath(group: string): string {
  return `${PARAMETER_ROOT}/${pathLevel(group)}`;
}

/** It is one level deeper than a group's path, so a key and a group's name never meet. */
export function keyPath(key: string): string {
  return `${PARAMETER_ROOT}/by-key/${pathLevel(key)}`;
}

/**
 * The key to publish under as well, once the group's own launches decide its waits. A group that has
 * just replaced another has only defaults, and those must not replace what the other measured.
 */
export function publishingKey(snapshot: Snapshot, now: Instant): string | undefined {
  const key = tagValue(groupOf(snapshot)?.tags, TAGS.tuneKey);
  if (!key) return undefined;
  const { seconds, timesOutLately } = launchHistory(snapshot, now);
  const isSlow = timesOutLately || seconds.some((taken) => taken > TERRAFORM_DEFAULT_WAIT);
  return isSlow || seconds.length >= ENOUGH_SAMPLES ? key : undefined;
}

/** Values by the last part of their name. A wait with no recommendation is left out, so its last value stays. */
export function toParameters(waits: readonly Recommendation[]): Record<string, string> {
  return Object.fromEntries(
    waits.flatMap(({ setting, recommended }) => {
      if (setting === 'refreshDuration' || recommended === null) return [];
      const [name, format] = PARAMETERS[setting];
      return [[name, format(recommended)]];
    }),
  );
}
