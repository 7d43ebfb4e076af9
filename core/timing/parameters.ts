import { createHash } from 'node:crypto';
import { isoDuration } from '../dialects/cloudformation.js';
import { goDuration } from '../dialects/terraform.js';
import { PARAMETER_ROOT } from '../model/tuning.js';
import type { Recommendation, WaitSetting } from './recommendation.js';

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
export function parameterPath(group: string): string {
  return `${PARAMETER_ROOT}/${/^[\w.-]+$/.test(group) ? group : createHash('sha256').update(group).digest('hex')}`;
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
