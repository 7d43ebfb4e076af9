import { expect, it } from 'vitest';
import { SUBNET_B } from '../../../support/account.js';
import { cliJson } from '../../../support/cli.js';

it('mails a lasting shortage once, at the second failure, with the types and the subnet to add', async () => {
  const { emails } = await cliJson(['replay', 'events/20-lasting-shortage']);
  expect(emails.map(({ subject }) => subject.replace(/^\[.*?\] /, ''))).toEqual([
    'search has 1 of 2: AWS has no spare m5.large capacity in eu-west-1a',
  ]);
  for (const text of ['2 launches have failed', 'm5a.large and m6i.large', `${SUBNET_B} (eu-west-1b)`]) {
    expect(emails[0].body).toContain(text);
  }
});
