import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { type Connection, RETRIES } from '../client-config.js';
import { ReadFailure } from '../read-failure.js';

/** The id of the account that the credentials belong to. The call needs no permission. */
export async function callerAccount(connection: Connection): Promise<string> {
  const { Account } = await new STSClient({ ...RETRIES, ...connection }).send(new GetCallerIdentityCommand({}));
  if (!Account) throw new ReadFailure('failed');
  return Account;
}
