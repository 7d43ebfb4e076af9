import type { AwsCredentialIdentityProvider } from '@smithy/types';
import type { RequestHandler } from './session/request-handler.js';

/** Where the SDK should connect. What is left out comes from the SDK's own defaults. */
export interface Connection {
  region?: string;
  profile?: string;
  credentials?: AwsCredentialIdentityProvider;
  requestHandler?: RequestHandler;
}

/**
 * Adaptive retries slow every call of a client once one is throttled. The account's deploys share those limits.
 * `requestTimeout` ends when the headers arrive, so a reply that stalls needs `socketTimeout`.
 */
export const RETRIES = {
  retryMode: 'adaptive',
  maxAttempts: 3,
  requestHandler: {
    connectionTimeout: 3000,
    requestTimeout: 20_000,
    socketTimeout: 20_000,
    throwOnRequestTimeout: true,
  },
} as const;

/** The milliseconds that a note waits for its prices. */
export const PRICE_DEADLINE = 1000;

/** Makes a client on first use: most invocations need few of them. */
export function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** For the stack's own table, queues and topic: quick to give up, so that a Lambda can still record the failure. */
export const OWN_RETRIES = {
  maxAttempts: 3,
  requestHandler: { connectionTimeout: 2000, requestTimeout: 5000, socketTimeout: 5000, throwOnRequestTimeout: true },
} as const;
