import { THROTTLED, TIMED_OUT } from '../core/model/fact.js';

/** A read that failed for a reason already fit to show. */
export class ReadFailure extends Error {
  override name = 'ReadFailure';
}

/** A few words on why a read failed. AWS's own message is left out: it can quote policies and parameters. */
export function reasonOf(error: unknown): string {
  if (error instanceof ReadFailure) return error.message;
  if (!(error instanceof Error)) return 'the call failed';
  if (/AccessDenied|Unauthori[sz]ed|AuthFailure|AuthorizationError/.test(error.name)) return 'access denied';
  if (/Throttl|RequestLimitExceeded|TooManyRequests/.test(error.name)) return THROTTLED;
  if (/Timeout|Abort/.test(error.name)) return TIMED_OUT;
  const code = 'code' in error && typeof error.code === 'string' ? error.code : error.name;
  return code === 'Error' ? 'the call failed' : `the call failed with ${code}`;
}
