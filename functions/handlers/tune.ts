import { lazily } from '../../account/client-config.js';
import { autoScalingClient, groupReads, hookReads } from '../../account/live/auto-scaling.js';
import { parameterWrites, waitWrites } from '../../account/live/tuner.js';
import { withPace } from '../workflows/publish-parameters.js';
import type { TuneServices } from '../workflows/services.js';
import { tuneBatch } from '../workflows/tune-batch.js';
import { type QueueHandler, queueHandler } from './create-handlers.js';
import { runtime } from './runtime.js';

function services(): TuneServices {
  const client = autoScalingClient({});
  const base = runtime();
  return {
    ...base,
    account: { ...groupReads(client), ...hookReads(client) },
    tuner: withPace({ ...waitWrites(client), ...parameterWrites() }, base.clock),
  };
}

export const handler: QueueHandler = queueHandler(lazily(services), tuneBatch);
