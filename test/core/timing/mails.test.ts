import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { answers, event, group, instances, sweepEvent } from '../../support/account.js';
import { cliJson, folderWith } from '../../support/cli.js';
import { BY_ELB, heldGroup, heldLaunch, launchOf, looping, takenOut, target } from './fixtures.js';

const subjectsOf = ({ emails }) => emails.map(({ subject }) => subject.replace(/^\[.*?\] /, ''));

it('follows a group from a placement fault, through a held hook, to recovery', async () => {
  const report = await cliJson([
    'replay',
    fileURLToPath(new URL('../../../events/02-placement-then-hook', import.meta.url)),
  ]);
  expect(subjectsOf(report)).toEqual([
    'api has 0 of 2: t2.micro cannot join a cluster placement group',
    'Update: api has 0 of 2: launch hook "install" has held ... for 7 min',
    expect.stringContaining('api has recovered'),
  ]);
  const [first, second] = report.emails.map(({ body }) => body);
  expect(first).toMatch(/ALSO\n.*hook "install" can hold each instance for 2000 s/);
  expect(second).toContain('at about 2026-05-12 10:44 UTC');
  expect(second).toContain('complete-lifecycle-action');
});

it('sends nothing for a scale-out that a hook holds for four minutes', async () => {
  const folder = folderWith({
    '1/account.json': answers({ AutoScalingGroups: [heldGroup()], Activities: [heldLaunch(1, 0)] }),
    '1/events.json': [10, 130, 250].map(sweepEvent),
    '2/account.json': {
      AutoScalingGroups: [group({ DesiredCapacity: 1, Instances: instances(1) })],
      Activities: [launchOf(1, 0, 260)],
    },
    '2/events.json': [370, 490].map(sweepEvent),
  });
  expect((await cliJson(['replay', folder])).emails).toEqual([]);
});

it('tells a slow start from a dead application once an instance passes, and then closes', async () => {
  const { ActivityId, Description, StartTime, Cause } = takenOut(10, -160, BY_ELB);
  const folder = folderWith({
    '1/account.json': answers(looping()),
    '1/events.json': [event('EC2 Instance Terminate Successful', 0, { ActivityId, Description, StartTime, Cause })],
    '2/account.json': { TargetHealthDescriptions: [target(1, 'healthy')] },
    '2/events.json': Array.from({ length: 14 }, (_, i) => sweepEvent(120 * (i + 1))),
  });
  expect(subjectsOf(await cliJson(['replay', folder]))).toEqual([
    expect.stringContaining('replaced in a loop'),
    expect.stringContaining('need up to 220 s to become healthy'),
    expect.stringContaining('recovered'),
  ]);
});
