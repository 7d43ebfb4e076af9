import { describe, expect, it } from 'vitest';
import { nameStem } from '../../../functions/incidents/story.js';
import { at, failed, failureEvent, group, template } from '../../support/account.js';
import { testStack } from '../../support/stack.js';

/** A deploy `minute` minutes in, whose group lacks its key pair and is deleted after `stays` minutes. */
async function deploy(stack, minute, AutoScalingGroupName, { key = 'old', stays = 8, created = minute } = {}) {
  const failure = failed(`The key pair '${key}' does not exist.`, minute * 60, { AutoScalingGroupName });
  stack.become({
    AutoScalingGroups: stays > 0 ? [group({ AutoScalingGroupName, CreatedTime: at(created * 60) })] : [],
    LaunchTemplateVersions: [template({ KeyName: key })],
    Activities: [failure],
  });
  await stack.send(failureEvent(failure));
  await stack.sweepUntil((minute + stays) * 60);
  stack.become({ AutoScalingGroups: [] });
  await stack.sweepUntil((minute + stays + 4) * 60);
}

const mailed = ({ traffic }) => traffic.mails.map(({ attributes: { group: name, kind } }) => `${name} ${kind}`);

describe('groups with a fresh name on each deploy', () => {
  it('are one story for four hours, and each has its events', async () => {
    const stack = testStack();
    for (let i = 0; i < 10; i += 1) await deploy(stack, 30 * i, `web-v${i}`);
    expect(mailed(stack)).toEqual(['web-v0 opened', 'web-v0 closed', 'web-v8 opened', 'web-v8 closed']);
    expect(stack.traffic.events.map(({ type }) => type)).toEqual(
      Array(10).fill(['Remediation Note', 'Incident Closed']).flat(),
    );
  });

  it('are one story when each is gone before it is read', async () => {
    const stack = testStack();
    for (let i = 0; i < 4; i += 1) await deploy(stack, 30 * i, `web-v${i}`, { stays: 0 });
    expect(mailed(stack)).toEqual(['web-v0 notice']);
    expect(stack.traffic.events).toHaveLength(4);
  });

  it('are one story when what they lack has a fresh name too', async () => {
    const stack = testStack();
    for (let i = 0; i < 3; i += 1) {
      const own = { AutoScalingGroupName: `web-v${i}` };
      const failure = failed(`The placement group 'near-2026051210${i}' is unknown.`, i * 1800, own);
      stack.become({ AutoScalingGroups: [] });
      await stack.send(failureEvent(failure));
    }
    expect(stack.traffic.mails.map(({ attributes }) => attributes.causes)).toEqual([['placement-group-not-found']]);
  });

  it.each([
    ['stays', 'web-v1', { stays: 28 }],
    ['fails over something else', 'web-v1', { key: 'other' }],
    ['has another name', 'api-v1', {}],
    ['has been running for long', 'web-v1', { created: -600 }],
  ])('do not hide one that %s', async (_name, name, options) => {
    const stack = testStack();
    await deploy(stack, 0, 'web-v0');
    await deploy(stack, 30, name, options);
    expect(mailed(stack).slice(2)).toEqual([`${name} opened`, `${name} closed`]);
    expect(stack.traffic.events).toHaveLength(4);
  });
});

it.each([
  ['web20260512100000123400000001', 'web2026051311223344560000000a', 'api20260512100000123400000001'],
  ['CodeDeploy_web_d-A1B2C3D4E', 'CodeDeploy_web_d-QWERTYUIO', 'CodeDeploy_api_d-A1B2C3D4E'],
  ['web-x7k9q', 'web-2mzp4', 'web-green'],
  ['web-v999', 'web-v1000', 'web-api1'],
  ['web-3f9a2c1', 'web-deadbee', 'web-blue'],
  ['Shop-WebASG46ED3070-aBcDeFgHiJkL', 'Shop-WebASG46ED3070-1QW2ER3TY4UI5', 'Shop-ApiASG11AA22BB-aBcDeFgHiJkL'],
])('%s has the stem of %s, and not of %s', (name, same, other) => {
  expect(nameStem(name)).toBe(nameStem(same));
  expect(nameStem(name)).not.toBe(nameStem(other));
});
