import { lazily } from '../../account/client-config.js';
import { autoScalingClient, groupReads, hookReads } from '../../account/live/auto-scaling.js';
import { parameterWrites, waitWrites } from '../../account/live/tuner.js';
import type { TuneServices } from '../workflows/services.js';
import { tuneBatch } from '../workflows/tune-batch.js';
import { type QueueHandler, queueHandler } from './create-handlers.js';
import { runtime } from './runtime.js';

function services(): TuneServices {
  const client = autoScalingClient({});
  return {
    ...runtime(),
    account: { ...groupReads(client), ...hookReads(client) },
    tuner: { ...waitWrites(client), ...parameterWrites() },
  };
}

export const handler: QueueHandler = queueHandler(lazily(services), tuneBatch);
