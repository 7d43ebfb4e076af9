import { CreateTableCommand, DynamoDBClient, GetItemCommand } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { memoryTable } from '../../../cli/replay/memory-table.js';
import { dynamoTable } from '../../../functions/aws/dynamo-table.js';
import { budgetSlot, groupSlot, read, readGroups, update } from '../../../functions/aws/store.js';
import type { Table } from '../../../functions/aws/table.js';
import { spendOnMail } from '../../../functions/incidents/budget.js';
import { emptyRecord } from '../../../functions/incidents/record.js';
import { ACCOUNT, failed, failureEvent, NOW, REGION } from '../../support/account.js';
import { misplaced, PLACEMENT, testStack } from '../../support/stack.js';

const server = dynalite({ createTableMs: 0 });
let client: DynamoDBClient;
let tables = 0;

beforeAll(async () => {
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  client = new DynamoDBClient({ region: REGION, endpoint: `http://127.0.0.1:${server.address().port}` });
});
afterAll(() => {
  client.destroy();
  return new Promise((done) => server.close(done));
});

async function onDynalite() {
  const TableName = `incidents-${++tables}`;
  const key = {
    KeySchema: [{ AttributeName: 'pk', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'pk', AttributeType: 'S' }],
  };
  await client.send(new CreateTableCommand({ TableName, BillingMode: 'PAY_PER_REQUEST', ...key }));
  await expect.poll(() => dynamoTable(TableName, client).scan(), { timeout: 20_000 }).toEqual([]);
  return dynamoTable(TableName, client);
}

const subject = (group = 'shop') => ({ account: ACCOUNT, region: REGION, group });
const row = (fields = {}) => ({
  key: groupSlot(subject()).key,
  format: 1,
  revision: 'a',
  body: '{}',
  expiresAt: NOW,
  ...fields,
});
const note =
  (key) =>
  (record = emptyRecord(subject())) => ({ value: { ...record, noticed: [...record.noticed, { key, until: NOW }] } });

describe.each([
  ['in memory', memoryTable],
  ['on dynalite', onDynalite],
])('the store %s', (_name, create) => {
  let table: Table;
  beforeEach(async () => {
    table = await create();
  });

  it('gives back what was written, under any name', async () => {
    const record = emptyRecord(subject('受付 #1 "$(x)"'));
    expect(await read(table, groupSlot(record.subject))).toEqual({});
    await update(table, groupSlot(record.subject), NOW, () => ({ value: record }));
    expect((await read(table, groupSlot(record.subject))).value).toEqual(record);
  });

  it('refuses a write over a revision that the writer has not seen', async () => {
    expect(await table.put(row(), undefined)).toBe(true);
    expect(await table.put(row({ revision: 'b' }), undefined)).toBe(false);
    expect(await table.put(row({ revision: 'b' }), 'stale')).toBe(false);
    expect(await table.put(row({ revision: 'b' }), 'a')).toBe(true);
  });

  it('takes the repeat of a write whose answer was lost', async () => {
    await table.put(row(), undefined);
    expect(await table.put(row(), undefined)).toBe(true);
  });

  it('loses no change among 25 concurrent writers', async () => {
    const keys = Array.from({ length: 25 }, (_, i) => `writer ${i}`);
    await Promise.all(keys.map((key) => update(table, groupSlot(subject()), NOW, note(key))));
    expect((await read(table, groupSlot(subject()))).value.noticed.map(({ key }) => key).sort()).toEqual(keys.sort());
  });

  it('gives out exactly the mail limit among 30 concurrent senders', async () => {
    const take = (id) =>
      update(table, budgetSlot('default'), NOW, (budget) => ({ value: spendOnMail(budget, id, NOW, 6) }));
    const results = await Promise.all(Array.from({ length: 30 }, (_, i) => take(String(i))));
    expect(results.filter(({ value }) => value)).toHaveLength(6);
  });

  it('lets eight examiners of one event send one mail', async () => {
    const stack = testStack(misplaced());
    stack.services.table = table;
    const body = JSON.stringify(failureEvent(failed(PLACEMENT, 0)));
    expect((await Promise.all(Array.from({ length: 8 }, () => stack.examine([body])))).flat()).toEqual([]);
    expect([stack.traffic.mails.length, stack.traffic.events.length]).toEqual([1, 1]);
  });

  it('lists every group past the first page, and nothing else', async () => {
    const names = Array.from({ length: 6 }, (_, i) => `g${i}`);
    const large = (name) => () => ({ value: { ...emptyRecord(subject(name)), audience: 'x'.repeat(300_000) } });
    for (const name of names) await update(table, groupSlot(subject(name)), NOW, large(name));
    await update(table, budgetSlot('default'), NOW, () => ({ value: { mails: [] } }));
    expect((await readGroups(table)).records.map(({ value }) => value.subject.group).sort()).toEqual(names);
  });

  it.each([
    [{ format: 2 }, 'has format 2, and this release reads 1'],
    [{ body: '{"subject":' }, 'is damaged'],
  ])('never overwrites an item that it cannot read: %o', async (fields, message) => {
    await table.put(row(fields), undefined);
    await expect(update(table, groupSlot(subject()), NOW, note('x'))).rejects.toThrow(message);
    expect(await table.get(row().key)).toEqual(row(fields));
    expect(await readGroups(table)).toMatchObject({
      records: [],
      errors: [{ message: expect.stringContaining(message) }],
    });
  });
});

it("gives DynamoDB's TTL its time in seconds, beside the format version", async () => {
  await update(await onDynalite(), groupSlot(subject()), NOW, note('x'));
  const { Item } = await client.send(
    new GetItemCommand({ TableName: `incidents-${tables}`, Key: { pk: { S: row().key } } }),
  );
  expect([Item.expiresAt.N, Item.format.N]).toEqual([String(NOW / 1000 + 3 * 86_400), '1']);
});
