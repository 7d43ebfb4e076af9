// Calls to AWS on the simulated clock. The retries, backoff and rate limiter are the SDK's own.
import { AdaptiveRetryStrategy, retryMiddleware, StandardRetryStrategy } from '@smithy/core/retry';
import type { OWN_RETRIES, RETRIES } from '../../../account/client-config.js';
import { SECOND } from '../../../core/model/time.js';
import { sleep } from './clock.js';

/** To sign one call and parse its answer, on the part of a core that a small function gets. */
const CPU_A_CALL = 8;

/** How AWS meets one attempt. */
export type Reception = 'answers' | 'throttles' | 'refuses' | 'hangs';

/** One Lambda process. Once it has timed out, none of its calls goes on. */
export interface Process {
  killed: boolean;
  busyUntil: number;
}

/** Keeps the process's one thread busy. Its later calls wait for that. */
export function compute(process: Process, milliseconds: number): void {
  process.busyUntil = Math.max(process.busyUntil, Date.now()) + milliseconds;
}

export type Client = <T>(latency: number, reception: () => Reception, answer: () => Promise<T>) => Promise<T>;

function awsError(name: string): Error {
  return Object.assign(new Error(name), { name, $metadata: {} });
}

export function simulatedClient(process: Process, config: typeof RETRIES | typeof OWN_RETRIES): Client {
  const maxAttempts = async (): Promise<number> => config.maxAttempts;
  const strategy =
    'retryMode' in config ? new AdaptiveRetryStrategy(maxAttempts) : new StandardRetryStrategy(maxAttempts);
  const withRetries = retryMiddleware({ maxAttempts, retryStrategy: async () => strategy });

  return async <T>(latency: number, reception: () => Reception, answer: () => Promise<T>): Promise<T> => {
    const attempt = async (): Promise<{ response: unknown; output: { $metadata: object; value: T } }> => {
      if (process.killed) await new Promise(() => {});
      compute(process, CPU_A_CALL);
      const met = reception();
      await sleep(process.busyUntil - Date.now() + (met === 'hangs' ? config.requestHandler.requestTimeout : latency));
      if (met === 'hangs') throw awsError('TimeoutError');
      if (met === 'throttles') throw awsError('Throttling');
      if (met === 'refuses') throw awsError('AccessDeniedException');
      return { response: undefined, output: { $metadata: {}, value: await answer() } };
    };
    const { output } = await withRetries(attempt, {})({ input: {}, request: {} });
    return (output as typeof output & { value: T }).value;
  };
}

/** One token bucket for every read of every Lambda. It holds one second's worth. */
export function rateLimit(callsASecond: number): () => Reception {
  let tokens = callsASecond;
  let filledAt = 0;
  return () => {
    tokens = Math.min(callsASecond, tokens + ((Date.now() - filledAt) / SECOND) * callsASecond);
    filledAt = Date.now();
    if (tokens < 1) return 'throttles';
    tokens -= 1;
    return 'answers';
  };
}
