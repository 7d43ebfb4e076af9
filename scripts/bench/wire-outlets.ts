// The stack's own table, queue, topic and bus, for one process at a time: no write is ever refused.
import { createHash } from 'node:crypto';
import { TABLE_KEY } from '../../core/stack/config.js';
import type { Row } from '../../functions/aws/table.js';
import { type Answer, queryXml } from './wire-reads.js';

type Item = Partial<Record<string, { S?: string; N?: string }>>;
type Batch = { Id: string; MessageBody: string }[];

/** DynamoDB ends a page of a scan at this size. */
const PAGE_BYTES = 1024 * 1024;

function toItem({ key, format, revision, body }: Row): Item {
  return { [TABLE_KEY]: { S: key }, format: { N: String(format) }, revision: { S: revision }, body: { S: body } };
}

function keyOf(item: unknown): string | undefined {
  return (item as Item | undefined)?.[TABLE_KEY]?.S;
}

function scan(all: Item[], after: string | undefined): object {
  const Items: Item[] = [];
  let bytes = 0;
  for (const item of all.slice(all.findIndex((one) => keyOf(one) === after) + 1)) {
    Items.push(item);
    bytes += item.body?.S?.length ?? 0;
    if (bytes >= PAGE_BYTES) return { Items, LastEvaluatedKey: { [TABLE_KEY]: item[TABLE_KEY] } };
  }
  return { Items };
}

export function wireOutlets(rows: readonly Row[]): Record<string, Answer> {
  const items = new Map(rows.map(toItem).map((item) => [keyOf(item), item]));
  return {
    GetItem: async ({ Key }) => ({ Item: items.get(keyOf(Key)) }),
    async PutItem({ Item }) {
      items.set(keyOf(Item), Item as unknown as Item);
      return {};
    },
    Scan: async ({ ExclusiveStartKey }) => scan([...items.values()], keyOf(ExclusiveStartKey)),
    SendMessageBatch: async ({ Entries }) => ({
      // The SDK checks this sum.
      Successful: (Entries as unknown as Batch).map(({ Id, MessageBody }) => ({
        Id,
        MD5OfMessageBody: createHash('md5').update(MessageBody).digest('hex'),
      })),
    }),
    GetQueueAttributes: async () => ({ Attributes: { ApproximateNumberOfMessages: '0' } }),
    Publish: async () => queryXml('Publish', { MessageId: 'sent' }),
    PutEvents: async () => ({ FailedEntryCount: 0 }),
  };
}
