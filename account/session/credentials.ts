import { fromIni } from '@aws-sdk/credential-provider-ini';
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import type { Connection } from '../client-config.js';
import type { ProfileSettings } from './profiles.js';

export type Credentials = NonNullable<Connection['credentials']>;

export interface CredentialRequest {
  profile: string | undefined;
  settings: ProfileSettings;
  requestHandler: Connection['requestHandler'];
  mfaCodeProvider(serial: string): Promise<string>;
}

const NAMES_CREDENTIALS =
  /^(aws_access_key_id|aws_secret_access_key|role_arn|credential_process|login_session|sso_(account_id|role_name))$/;

/** The SDK would warn that a profile and the environment's keys are both set. The caller has chosen already. */
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export function namesCredentials(settings: ProfileSettings): boolean {
  return Object.keys(settings).some((name) => NAMES_CREDENTIALS.test(name));
}

/** The SDK's chain goes on to the machine's role when a profile fails, so it serves only one that names nothing. */
export function credentialsOf({ settings, requestHandler, ...request }: CredentialRequest): Credentials {
  const clientConfig = { requestHandler };
  const init = { ...request, clientConfig, parentClientConfig: clientConfig, logger: SILENT };
  return namesCredentials(settings) ? fromIni(init) : defaultProvider(init);
}
