import { setTimeout as sleep } from 'node:timers/promises';
import { EventBridgeClient, PutEventsCommand, type PutEventsRequestEntry } from '@aws-sdk/client-eventbridge';
import { lazily, OWN_RETRIES } from '../../account/client-config.js';
import { GUARDRAIL_SOURCE } from '../../core/model/events.js';
import { chunks, distinct } from '../../core/model/lists.js';
import type { Config } from '../../core/stack/config.js';
import type { Outlets } from './outlets.js';

const WORTH_A_RETRY = ['InternalFailure', 'InternalException', 'ThrottlingException'];
const ATTEMPTS = 3;

/** PutEvents answers 200 even when entries fail, so the SDK's own retries never see them. */
async function putAll(client: EventBridgeClient, entries: PutEventsRequestEntry[], attempt = 1): Promise<void> {
  const { FailedEntryCount, Entries = [] } = await client.send(new PutEventsCommand({ Entries: entries }));
  if (!FailedEntryCount) return;
  const codes = distinct(Entries.map(({ ErrorCode }) => ErrorCode));
  if (attempt >= ATTEMPTS || codes.length === 0 || codes.some((code) => !WORTH_A_RETRY.includes(code))) {
    throw new Error(`EventBridge refused ${FailedEntryCount} of ${entries.length} events: ${codes.join(', ')}`);
  }
  await sleep(50 * attempt);
  await putAll(
    client,
    entries.filter((_entry, i) => Entries[i]?.ErrorCode),
    attempt + 1,
  );
}

export function eventOutlet({ eventBus }: Config): Pick<Outlets, 'events'> {
  // PutEvents reaches a bus named by ARN only through that bus's own Region.
  const region = eventBus.startsWith('arn:') ? eventBus.split(':')[3] : undefined;
  const client = lazily(() => new EventBridgeClient({ ...OWN_RETRIES, region }));
  return {
    async events(events) {
      const entries = events.map(({ type, detail }) => ({
        EventBusName: eventBus,
        Source: GUARDRAIL_SOURCE,
        DetailType: type,
        Detail: detail,
      }));
      for (const batch of chunks(entries, 10)) await putAll(client(), batch);
    },
  };
}
