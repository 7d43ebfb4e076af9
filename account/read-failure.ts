import { reasonText, type Unreadable, unreadable, type Why } from '../core/model/fact.js';

/** A read that failed for a reason of our own, and not with an error from AWS. */
export class ReadFailure extends Error {
  override name = 'ReadFailure';
  readonly why: Why;

  constructor(why: Why) {
    super(reasonText(unreadable(why)));
    this.why = why;
  }
}

/** A reply that AWS does not give, such as a proxy's sign-in page. */
export class ForeignReply extends Error {
  override name = 'ForeignReply';
  readonly status: number;

  constructor(status: number) {
    super(`a reply with status ${status} is not from AWS`);
    this.status = status;
  }
}

/** The fact that a failed read leaves. AWS's own message is left out: it can quote policies and parameters. */
export function failureOf(error: unknown): Unreadable {
  if (error instanceof ReadFailure) return unreadable(error.why);
  if (!(error instanceof Error)) return unreadable('failed');
  const { name } = error;
  if (/AccessDenied|Unauthori[sz]ed|AuthFailure|AuthorizationError/.test(name)) return unreadable('denied');
  if (/Throttl|RequestLimitExceeded|TooManyRequests/.test(name)) return unreadable('throttled');
  if (/Timeout|Abort/.test(name)) return unreadable('timed-out');
  const code = 'code' in error && typeof error.code === 'string' ? error.code : name;
  return code === 'Error' ? unreadable('failed') : { ...unreadable('failed'), code };
}

/** A few words on why a call failed, to show. */
export function reasonOf(error: unknown): string {
  return reasonText(failureOf(error));
}
