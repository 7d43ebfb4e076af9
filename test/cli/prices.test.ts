import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { answers, SUBNET_A, TEMPLATE } from '../support/account.js';
import { cliJson, folderWith } from '../support/cli.js';
import { created, plan } from '../support/plan.js';
import { priceList } from '../support/prices.js';
import { misplaced } from '../support/stack.js';
import { clustered, textOf } from '../support/templates.js';

const PriceList = priceList({ 't2.micro': 0.01, 'c5a.large': 0.1 });
const account = () => folderWith({ 'account.json': answers({ ...misplaced(), PriceList }) });
const costsIn = ({ notes }) => notes.flatMap(({ fixes }) => fixes).flatMap(({ cost }) => cost ?? []);
const OF_TWO = [{ currency: 'USD', monthlyBefore: 14.6, monthlyAfter: 146 }];

describe('prices', () => {
  it('are in diagnose, and in what it saves', async () => {
    const saved = join(folderWith({}), 'saved');
    const first = await cliJson(['diagnose', 'shop', '--from', account(), '--save', saved]);
    expect(costsIn(first)).toEqual(OF_TWO);
    expect((await cliJson(['diagnose', 'shop', '--from', saved])).notes).toEqual(first.notes);
  });

  it.each([
    ['template', clustered({ group: { DesiredCapacity: '2' }, data: { InstanceType: 't2.micro' } })],
    [
      'plan',
      plan([
        created('aws_placement_group.rack', { name: 'rack', strategy: 'cluster' }),
        created('aws_autoscaling_group.farm', {
          min_size: 2,
          placement_group: 'rack',
          vpc_zone_identifier: [SUBNET_A],
          launch_template: [{ id: TEMPLATE.LaunchTemplateId, version: TEMPLATE.Version }],
        }),
      ]),
    ],
  ])("are in the check of a %s only with the account's facts", async (_kind, written) => {
    const stdin = textOf(written);
    expect(costsIn(await cliJson(['check', '-', '--from', account()], { stdin }))).toEqual(OF_TWO);
    expect(costsIn(await cliJson(['check', '-'], { stdin }))).toEqual([]);
  });
});
