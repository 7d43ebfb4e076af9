import {
  type AttributeValue,
  DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  paginateScan,
} from '@aws-sdk/client-dynamodb';
import { OWN_RETRIES } from '../../account/client-config.js';
import { collect } from '../../account/live/paging.js';
import { SECOND } from '../../core/model/time.js';
import { TABLE_KEY, TABLE_TTL } from '../../core/stack/config.js';
import type { Row, Table } from './table.js';

function toRow(item: Record<string, AttributeValue>): Row {
  return {
    key: item[TABLE_KEY]?.S ?? '',
    format: Number(item.format?.N),
    revision: item.revision?.S ?? '',
    body: item.body?.S ?? '',
    expiresAt: Number(item[TABLE_TTL]?.N) * SECOND,
  };
}

export function dynamoTable(TableName: string, client = new DynamoDBClient(OWN_RETRIES)): Table {
  return {
    async get(key) {
      const { Item } = await client.send(
        new GetItemCommand({ TableName, Key: { [TABLE_KEY]: { S: key } }, ConsistentRead: true }),
      );
      return Item && toRow(Item);
    },

    async put({ key, format, revision, body, expiresAt }, replaces) {
      const command = new PutItemCommand({
        TableName,
        Item: {
          [TABLE_KEY]: { S: key },
          format: { N: String(format) },
          revision: { S: revision },
          body: { S: body },
          [TABLE_TTL]: { N: String(Math.ceil(expiresAt / SECOND)) },
        },
        // Our own revision passes too: the SDK repeats a write whose answer was lost.
        ConditionExpression: 'attribute_not_exists(#revision) OR #revision IN (:replaces, :own)',
        ExpressionAttributeNames: { '#revision': 'revision' },
        ExpressionAttributeValues: { ':replaces': { S: replaces ?? revision }, ':own': { S: revision } },
      });
      try {
        await client.send(command);
        return true;
      } catch (error) {
        if (error instanceof Error && error.name === 'ConditionalCheckFailedException') return false;
        throw error;
      }
    },

    scan: () =>
      collect(paginateScan({ client }, { TableName, ConsistentRead: true }), (page) => page.Items?.map(toRow)),
  };
}
