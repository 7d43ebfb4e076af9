import { expect, it } from 'vitest';
import { poolOf } from '../../core/stack/mail-pools.js';
import { settingsOf } from '../../infra/settings.js';
import { REGION } from '../support/account.js';
import { EMAIL, functionsOf, templateWith } from './synth.js';

it('gives one mail limit to twenty owners who list one address', () => {
  const teams = Array.from({ length: 20 }, (_, i) => `team-${i}`);
  const shared = Object.fromEntries(teams.map((team) => [team, [`${team}@example.com`, 'lead@example.com']]));
  const owners = { ...shared, 2024: 'apart@example.com' };
  const { config } = functionsOf(templateWith({ email: EMAIL, ownerTag: 'team', owners })).examine;
  expect(new Set(teams.map((team) => poolOf(config, team)))).toEqual(new Set(['team-0']));
  expect([poolOf(config, '2024'), poolOf(config)]).toEqual(['2024', 'default']);
});

it("counts shared limits against the size of a Lambda's environment", () => {
  const owners = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`team-${i}`, `team-${i}@example.com`]));
  const withOwners = (more) => () =>
    settingsOf({ email: EMAIL, ownerTag: 'team', owners: { ...owners, ...more } }, REGION);
  expect(withOwners({})).not.toThrow();
  expect(withOwners({ platform: EMAIL })).toThrow("fit in a Lambda's environment");
});
