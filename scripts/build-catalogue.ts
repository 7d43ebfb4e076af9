// Rebuilds the offline instance catalogue from any DescribeInstanceTypes endpoint.
// Usage: npm run catalogue -- --source "who to credit" [--date YYYY-MM-DD]
// The endpoint, Region and credentials come from the environment, as for the AWS CLI.
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { EC2Client, paginateDescribeInstanceTypes } from '@aws-sdk/client-ec2';
import { toInstanceType } from '../account/gather/instance-type.js';
import type { PackedCatalogue, Traits } from '../core/model/instance-catalogue.js';
import { distinct } from '../core/model/lists.js';
import type { InstanceType } from '../core/model/resources.js';

const { values } = parseArgs({ options: { source: { type: 'string' }, date: { type: 'string' } } });
if (!values.source) throw new Error('Say where the data comes from, with --source.');

const types: InstanceType[] = [];
for await (const page of paginateDescribeInstanceTypes({ client: new EC2Client({}), pageSize: 100 }, {})) {
  types.push(...(page.InstanceTypes ?? []).map(toInstanceType));
}
if (types.length === 0) throw new Error('The endpoint listed no instance types. The catalogue is unchanged.');

const rows = types
  .sort((a, b) => a.name.localeCompare(b.name, 'en'))
  .map(({ name, vcpus, memoryMiB, accelerators, localDiskGB, ...traits }) => ({
    sizes: [name, vcpus, memoryMiB, accelerators, localDiskGB].join(' '),
    traits: JSON.stringify(traits),
  }));
const traits = distinct(rows.map((row) => row.traits));
const catalogue: PackedCatalogue = {
  date: values.date ?? new Date().toISOString().slice(0, 10),
  source: values.source,
  traits: traits.map((text) => JSON.parse(text) as Traits),
  types: rows.map((row) => `${row.sizes} ${traits.indexOf(row.traits)}`).join(';'),
};
await writeFile(new URL('../core/model/instance-catalogue.json', import.meta.url), `${JSON.stringify(catalogue)}\n`);
console.log(`${types.length} instance types, dated ${catalogue.date}`);
