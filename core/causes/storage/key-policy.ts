import { distinct } from '../../model/lists.js';
import type { KeyStatement, KmsKey } from '../../model/resources.js';
import { matchesWildcard } from '../../model/wildcard.js';

/** What a key's policy and grants say about a role. */
export type Access =
  | { verdict: 'allowed' | 'unread' }
  /** `denied`: a Deny statement refuses the actions. `missing`: nothing allows them. */
  | { verdict: 'denied' | 'missing'; actions: string[] }
  /** It depends on parts of the policy that only a real request can settle. */
  | { verdict: 'unjudged'; parts: string[] };

/** The calls without which no volume can be made and attached. */
const ESSENTIAL = ['kms:CreateGrant', 'kms:Decrypt', 'kms:GenerateDataKeyWithoutPlaintext'];

function covers({ actions, exceptActions }: KeyStatement, action: string): boolean {
  const matches = (pattern: string): boolean => matchesWildcard(pattern.toLowerCase(), action.toLowerCase());
  return exceptActions ? !exceptActions.some(matches) : actions.some(matches);
}

/**
 * A Deny for an account holds for all its roles. An Allow for an account only defers to IAM, and
 * the IAM policy of a service-linked role cannot be edited.
 */
function appliesTo({ effect, principals }: KeyStatement, role: string): boolean {
  const [, partition, , , account] = role.split(':');
  const wholeAccount = effect === 'Deny' ? [account, `arn:${partition}:iam::${account}:root`] : [];
  return principals.some((principal) => ['*', role, ...wholeAccount].includes(principal));
}

export function accessOf({ statements, grantees }: KmsKey, role: string): Access {
  const granted = grantees?.includes(role) ?? false;
  if (!statements) return granted ? { verdict: 'unjudged', parts: ['Deny statements'] } : { verdict: 'unread' };
  const own = statements.filter((statement) => appliesTo(statement, role));
  const sure = own.filter(({ conditional }) => !conditional);
  const actionsOf = (some: KeyStatement[], effect: KeyStatement['effect']): string[] =>
    ESSENTIAL.filter((action) => some.some((one) => one.effect === effect && covers(one, action)));
  const notAllowedBy = (some: KeyStatement[]): string[] =>
    granted ? [] : ESSENTIAL.filter((action) => !actionsOf(some, 'Allow').includes(action));

  const denied = actionsOf(sure, 'Deny');
  if (denied.length > 0) return { verdict: 'denied', actions: denied };
  const missing = notAllowedBy(own);
  if (missing.length > 0) return { verdict: 'missing', actions: missing };
  const parts = distinct([
    actionsOf(own, 'Deny').length > 0 ? 'Deny statements' : undefined,
    notAllowedBy(sure).length > 0 ? 'conditions' : undefined,
  ]);
  return parts.length > 0 ? { verdict: 'unjudged', parts } : { verdict: 'allowed' };
}
