import { withCache } from '../../account/account-limits.js';
import { lazily } from '../../account/client-config.js';
import { namedGroups } from '../../account/live/named-groups.js';
import { liveAccount } from '../../account/live-account.js';
import { eventOutlet } from '../aws/event-bridge.js';
import { snsOutlets } from '../aws/sns.js';
import { deadLetterOutlet, tuneOutlet } from '../aws/sqs.js';
import { examineBatch } from '../workflows/examine-batch.js';
import type { ExamineServices } from '../workflows/services.js';
import { type QueueHandler, queueHandler } from './create-handlers.js';
import { runtime } from './runtime.js';

function services(): ExamineServices {
  const base = runtime();
  return {
    ...base,
    account: withCache(liveAccount(), base.clock),
    namedGroups: namedGroups(),
    outlets: {
      ...snsOutlets(base.config),
      ...eventOutlet(base.config),
      ...tuneOutlet(base.config),
      ...deadLetterOutlet(base.config),
    },
  };
}

export const handler: QueueHandler = queueHandler(lazily(services), examineBatch);
