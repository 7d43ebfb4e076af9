import type { Connection } from '../account/client-config.js';
import { autoScalingClient } from '../account/live/auto-scaling.js';
import { profileRegion } from '../account/profile-region.js';
import { quoted } from '../core/text/words.js';
import { UserError } from '../readers/input/user-error.js';
import type { Io } from './io.js';

export interface Connected {
  region: string;
  /** The profile whose credentials are used, if one is named. */
  profile?: string;
  /** Every client of a command takes this, so its reads and writes reach one account after one sign-in. */
  connection: Connection;
}

function keysIn(env: Io['env']): Connection['credentials'] {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId) return undefined;
  if (!secretAccessKey) {
    throw new UserError('AWS_ACCESS_KEY_ID is set, and AWS_SECRET_ACCESS_KEY is not. Set both, or neither.');
  }
  return async () => ({ accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined });
}

/** Finds the Region and the credentials as the AWS CLI does. It makes no call yet. */
export async function connect(flags: { region?: string; profile?: string }, env: Io['env']): Promise<Connected> {
  // The AWS CLI reads the two DEFAULT variables, and the SDK does not.
  const profile = flags.profile || env.AWS_PROFILE || env.AWS_DEFAULT_PROFILE || undefined;
  const region = flags.region || env.AWS_REGION || env.AWS_DEFAULT_REGION || (await profileRegion(profile));
  if (!region) {
    const where = profile === undefined ? '' : ` for profile ${quoted(profile)}`;
    throw new UserError(`no Region is set${where}. Pass --region, or set AWS_REGION.`);
  }
  if (!/^[a-z]{2,4}(-[a-z]{1,20}){1,3}-\d{1,2}$/.test(region)) {
    throw new UserError(`${quoted(region)} is not a Region. Give one such as eu-west-1, without a zone's letter.`);
  }
  // In the AWS CLI only --profile beats keys in the environment. In the SDK, AWS_PROFILE does too.
  const keys = flags.profile ? undefined : keysIn(env);
  const credentials = keys ?? autoScalingClient({ region, profile })().config.credentials;
  return { region, profile: keys ? undefined : profile, connection: { region, profile, credentials } };
}
