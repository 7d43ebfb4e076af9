import middy from '@middy/core';
import sqsPartialBatchFailure from '@middy/sqs-partial-batch-failure';
import type { Context, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import type { Instant } from '../../core/model/time.js';
import type { Monitor } from '../workflows/services.js';

export type QueueHandler = (event: SQSEvent, context: Context) => Promise<SQSBatchResponse>;
export type ScheduleHandler = (event: unknown, context: Context) => Promise<void>;

// Each takes its services as a function, so that importing a handler needs no configuration.

function flushing(services: () => { monitor: Monitor }): middy.MiddlewareObj {
  const flush = (): void => services().monitor.flush();
  return { after: flush, onError: flush };
}

/** A handler for a queue, which reports each failed message by itself. */
export function queueHandler<S extends { monitor: Monitor }>(
  services: () => S,
  work: (services: S, bodies: string[], sentAt: (Instant | undefined)[]) => Promise<PromiseSettledResult<unknown>[]>,
): QueueHandler {
  // The middleware's own logger would print the whole message.
  const logger = (error: unknown): void => services().monitor.failed('A message goes back to the queue', error);
  const handler = middy<SQSEvent>()
    .use(flushing(services))
    .use(sqsPartialBatchFailure({ logger }))
    .handler(({ Records }) =>
      work(
        services(),
        Records.map(({ body }) => body),
        Records.map(({ attributes }) => Number(attributes?.SentTimestamp) || undefined),
      ),
    );
  return handler as QueueHandler;
}

export function scheduleHandler<S extends { monitor: Monitor }>(
  services: () => S,
  work: (services: S) => Promise<void>,
): ScheduleHandler {
  return middy()
    .use(flushing(services))
    .handler(() => work(services()));
}
