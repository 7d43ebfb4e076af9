import { expect, it } from 'vitest';
import { diagnose } from '../../../core/diagnosis/diagnose.js';
import { planOf } from '../../../core/fixes/plan.js';
import { writeFix } from '../../../core/fixes/write-fix.js';
import { NOW, TEMPLATE } from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';
import { created, plan, read, UNKNOWN } from '../../support/plan.js';
import { ended, refreshing, SPLIT } from '../causes/refresh/fixtures.js';
import { launchHook, written } from '../timing/fixtures.js';

const fixOf = (snapshot, change) => writeFix(planOf({ summary: 'Edit.', changes: [change] }, snapshot), false);
const HEARTBEAT = { setting: 'hookHeartbeat', of: 'prepare', from: 1500, to: 300 };
const TYPE = { setting: 'instanceType', from: 'm5.large', to: 'm5a.large' };

it.each([
  ['inside a group that exists', { separate: false }, false, ['replaces-group']],
  ['inside a new group', { separate: false }, true, []],
  ['of its own', { separate: true }, false, []],
])('knows what Terraform does to change a hook %s', (_name, hook, createsGroup, effects) => {
  const snapshot = written('terraform', { deploy: { createsGroup }, hooks: [launchHook(1500, hook)] });
  expect(fixOf(snapshot, HEARTBEAT).effects).toEqual(effects);
});

it.each([
  ['terraform', { refresh: { preferences: {} } }, ['replaces-instances']],
  ['terraform', { refresh: { preferences: {} }, createsGroup: true }, []],
  ['terraform', {}, []],
  ['cloudformation', { rollingUpdate: {} }, ['replaces-instances']],
  ['cloudformation', { rollingUpdate: {}, replacingUpdate: true }, ['replaces-group']],
])('knows what a new type does under %s with %j', (tool, deploy, effects) => {
  expect(fixOf(written(tool, { deploy }), TYPE).effects).toEqual(effects);
});

it.each([
  ['names', (key) => key],
  ['names that are not known yet', () => UNKNOWN],
])("says that a module's code makes other groups, with %s", (_name, nameOf) => {
  const groups = ['api', 'worker'].map((key) =>
    created(`module.svc["${key}"].aws_autoscaling_group.this`, { name: nameOf(key), min_size: 1, max_size: 2 }),
  );
  const svc = { source: './service', module: { resources: [{ address: 'aws_autoscaling_group.this' }] } };
  const [, worker] = read(plan(groups, { root: { module_calls: { svc } } })).snapshots;
  const { effects, summary } = fixOf(worker, { setting: 'targetGroups', from: ['arn'], to: [] });
  expect(effects).toEqual(['affects-other-groups']);
  expect(summary).toContain('api');
  expect(summary).not.toContain('worker');
});

it('says that a cancel leaves the group on the version that Terraform gave it', async () => {
  const LaunchTemplate = { ...TEMPLATE, Version: '2' };
  const account = refreshing(ended('Cancelled', -60, { DesiredConfiguration: { LaunchTemplate } }), SPLIT);
  account.AutoScalingGroups = [{ ...account.AutoScalingGroups[0], LaunchTemplate }];
  const { notes } = diagnose((await lookAt(account)).snapshot, NOW);
  expect(notes.find(({ cause }) => cause === 'refresh-cancelled').evidence).toContain(
    'The group itself is on version 2 of "shop", the one that the refresh was rolling out.',
  );
});
