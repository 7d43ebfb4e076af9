import { expect, it } from 'vitest';
import { poolOf } from '../../core/stack/mail-pools.js';
import { EMAIL, functionsOf, templateWith } from './synth.js';

it('gives one mail limit to twenty owners who list one address', () => {
  const teams = Array.from({ length: 20 }, (_, i) => `team-${i}`);
  const shared = Object.fromEntries(teams.map((team) => [team, [`${team}@example.com`, 'lead@example.com']]));
  const owners = { ...shared, 2024: 'apart@example.com' };
  const { config } = functionsOf(templateWith({ email: EMAIL, ownerTag: 'team', owners })).examine;
  expect(new Set(teams.map((team) => poolOf(config, team)))).toEqual(new Set(['team-0']));
  expect([poolOf(config, '2024'), poolOf(config)]).toEqual(['2024', 'default']);
});
