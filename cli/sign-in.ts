import pTimeout from 'p-timeout';
import type { Connection } from '../account/client-config.js';
import { failureOf } from '../account/read-failure.js';
import { type Credentials, credentialsOf, namesCredentials } from '../account/session/credentials.js';
import type { ProfileSettings } from '../account/session/profiles.js';
import { MINUTE } from '../core/model/time.js';
import { quoted } from '../core/text/words.js';
import { UserError } from '../readers/input/user-error.js';
import type { Io } from './io.js';
import { problemOf } from './open-account.js';

export interface SignIn {
  profile: string | undefined;
  profiles: Map<string, ProfileSettings>;
  requestHandler: Connection['requestHandler'];
}

export type Ask = (question: string) => Promise<string | undefined>;

class SignInFailure extends UserError {
  override name = 'SignInFailure';
}

/** A credential_process can hang. A person may also be signing in through it, so it gets some time. */
const LONGEST_SIGN_IN = 5 * MINUTE;

export function keysIn(env: Io['env']): Credentials | undefined {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId) return undefined;
  if (!secretAccessKey) {
    throw new UserError('AWS_ACCESS_KEY_ID is set, and AWS_SECRET_ACCESS_KEY is not. Set both, or neither.');
  }
  return async () => ({ accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined });
}

/** A profile's settings, then those of its source profile, and so on. */
function chainOf({ profile = 'default', profiles }: SignIn): ProfileSettings[] {
  const names = new Set([profile]);
  for (const name of names) names.add(profiles.get(name)?.source_profile ?? name);
  return [...names].map((name) => profiles.get(name) ?? {});
}

function refusedRole(message: string, chain: ProfileSettings[], env: Io['env']): string {
  const named = chain.find(({ role_arn }) => role_arn !== undefined && message.endsWith(role_arn));
  const { role_arn, web_identity_token_file } = named ?? chain[0] ?? {};
  const byToken = role_arn === undefined || web_identity_token_file !== undefined;
  const action = byToken ? 'sts:AssumeRoleWithWebIdentity' : 'sts:AssumeRole';
  const advice = /MultiFactor/.test(message)
    ? 'The MFA code was not accepted. Try the next one.'
    : "Check the role's trust policy, and that the caller may assume it.";
  return `AWS refused ${action} on ${role_arn ?? env.AWS_ROLE_ARN ?? 'the role'}. ${advice}`;
}

/** The SDK's own message is left out: it can quote a credential_process and what that printed. */
function signInProblem(error: unknown, signIn: SignIn, env: Io['env']): string {
  const { profile } = signIn;
  const { name = '', message = '' } = error as Partial<Error>;
  const chain = chainOf(signIn);
  const source = chain.at(-1) ?? {};
  const which = `profile ${quoted(profile ?? 'default')}`;
  if (failureOf(error).why === 'denied') return refusedRole(message, chain, env);
  if (/ProviderError$/.test(name)) {
    if (source.credential_process) return `the credential_process of ${which} failed. Run it yourself to see why.`;
    const isSso = Object.keys(source).some((setting) => /^(sso|login)_/.test(setting));
    if (!isSso && chain.some(namesCredentials)) {
      return `${which} gives no credentials. Check its keys, or its role_arn and source_profile.`;
    }
  }
  const call = { service: 'the sign-in service', action: 'sts:AssumeRole', reads: 'the credentials' };
  return problemOf(error, call, { profile });
}

/** The credentials of a profile or of the machine. A failure is a UserError that says what to do. */
export function signInWith(signIn: SignIn, env: Io['env'], ask?: Ask): Credentials {
  const { profile, requestHandler } = signIn;
  const mfaCodeProvider = async (serial: string): Promise<string> => {
    const code = await ask?.(`MFA code for ${serial}:`);
    if (code === undefined) {
      throw new SignInFailure(
        `profile ${quoted(profile ?? 'default')} needs an MFA code, and there is no terminal. Pass the keys that \`aws configure export-credentials\` prints.`,
      );
    }
    if (!/^\d{6}$/.test(code)) throw new SignInFailure('an MFA code has six digits. Try again.');
    return code;
  };
  const [settings = {}] = chainOf(signIn);
  const credentials = credentialsOf({ profile, settings, requestHandler, mfaCodeProvider });
  return (caller) =>
    pTimeout(credentials(caller), { milliseconds: LONGEST_SIGN_IN }).catch((error: unknown) => {
      throw error instanceof UserError ? error : new SignInFailure(signInProblem(error, signIn, env));
    });
}
