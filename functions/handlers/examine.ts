import { withCache, withDeadline } from '../../account/account-limits.js';
import { lazily } from '../../account/client-config.js';
import { liveAccount } from '../../account/live-account.js';
import { SECOND } from '../../core/model/time.js';
import { eventOutlet } from '../aws/event-bridge.js';
import { snsOutlets } from '../aws/sns.js';
import { deadLetterOutlet, tuneOutlet } from '../aws/sqs.js';
import { examineBatch } from '../workflows/examine-batch.js';
import type { ExamineServices } from '../workflows/services.js';
import { type QueueHandler, queueHandler } from './create-handlers.js';
import { runtime } from './runtime.js';

/** A look makes up to six rounds of reads, and must leave the Lambda time to send. */
const READ_DEADLINE = 8 * SECOND;

function services(): ExamineServices {
  const base = runtime();
  return {
    ...base,
    account: withDeadline(withCache(liveAccount(), base.clock), READ_DEADLINE),
    outlets: {
      ...snsOutlets(base.config),
      ...eventOutlet(base.config),
      ...tuneOutlet(base.config),
      ...deadLetterOutlet(base.config),
    },
  };
}

export const handler: QueueHandler = queueHandler(lazily(services), examineBatch);
