import { expect, it } from 'vitest';
import { toSighting } from '../../../functions/incidents/sighting.js';
import { failed, instanceId, launched } from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';

it.each([
  ['into', true],
  ['from', false],
])('after a failure and a launch %s a warm pool, takes launches to be failing: %s', async (way, expected) => {
  const Description = `Launching a new EC2 instance ${way} warm pool: ${instanceId(3)}`;
  const { snapshot, diagnosis } = await lookAt({
    Activities: [launched(-100, 40, { Description }), failed('No.', -200)],
  });
  expect(toSighting(snapshot, diagnosis).lastLaunchFailed).toBe(expected);
});
