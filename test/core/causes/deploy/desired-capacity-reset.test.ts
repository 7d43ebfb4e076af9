import { expect, it } from 'vitest';
import { known } from '../../../../core/model/fact.js';
import { emptyGroup } from '../../../../core/model/group.js';
import { emptySnapshot } from '../../../../core/model/snapshot.js';
import { at, group, instances, launched, NOW } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { cliJson } from '../../../support/cli.js';
import { change, plan, read } from '../../../support/plan.js';

function planned(applied, live, desired) {
  const sized = (from, to) =>
    change(
      'aws_autoscaling_group.shop',
      { name: 'shop', desired_capacity: from },
      { name: 'shop', desired_capacity: to },
    );
  const resource_drift = applied === live ? [] : [sized(applied, live)];
  return { snapshot: read(plan([sized(live, desired)], { resource_drift })).snapshots[0] };
}

const POLICY = { kind: 'policy', name: 'busy' };
const template = (writesDesired, scalers, max = 9, sizeDrift = undefined) => ({
  snapshot: {
    ...emptySnapshot('template', {}, 'cloudformation'),
    group: known({ ...emptyGroup('Shop'), min: 2, max, desired: writesDesired ? 2 : undefined }),
    scalers: known(scalers),
    deploy: { tool: 'cloudformation', unresolved: [], writesDesired, sizeDrift },
  },
});

const sizes = (from, to) => `changing the desired capacity from ${from} to ${to}`;
const policy = (from, to) => `a monitor alarm busy in state ALARM triggered policy busy ${sizes(from, to)}`;
const limits = (from, to, min, max) =>
  `update of AutoScalingGroup constraints to min: ${min}, max: ${max}, desired: ${to} ${sizes(from, to)}`;
const update = (from, to, min = 1, max = 10) => `a user request ${limits(from, to, min, max)}`;
const schedule = (from, to) => `a scheduled action ${limits(from, to, 1, 10)}`;
const byHand = (from, to) => `a user request explicitly set group desired capacity ${sizes(from, to)}`;

/** The changes come ten minutes apart, and the last was `ago` seconds before now. */
function history(clauses, { ago = 60, ...keys } = {}) {
  const Activities = clauses.map((clause, i) => {
    const seconds = -ago - 600 * (clauses.length - 1 - i);
    const time = `At ${at(seconds).slice(0, 19)}Z`;
    return launched(seconds, 20, {
      Cause: `${time} ${clause}.  ${time} an instance was started or taken out of service.`,
    });
  });
  const ScalingPolicies = [{ AutoScalingGroupName: 'shop', PolicyName: 'busy' }];
  const AutoScalingGroups = [group({ Instances: instances(2) })];
  return { account: { AutoScalingGroups, Activities, ScalingPolicies, ...keys }, codeOnly: true };
}

const printed = (lines, address = 'aws_autoscaling_group.shop') =>
  `# ${address} will be updated in-place\n ~ resource "x" "shop" {\n${lines}\n}\n`;
const drifted = (from, to) => `# aws_autoscaling_group.shop has changed\n ~ desired_capacity = ${from} -> ${to}\n`;

causeSuite('desired-capacity-reset', {
  finds: {
    'drift that a plan takes back': {
      ...planned(2, 5, 2),
      note: { severity: 'error', basis: 'confirmed', facts: { from: 5, to: 2 } },
      check({ fixes }) {
        expect(fixes[0].changes).toEqual([{ setting: 'desiredCapacity', from: 2, to: null }]);
        expect(fixes[1].snippet).toContain('ignore_changes = [desired_capacity]');
      },
    },
    'a plan that takes the size back up': planned(6, 2, 6),
    'a size beside a policy in a template': { ...template(true, [POLICY]), note: { severity: 'warning' } },
    'a template whose running group has scaled': {
      ...template(true, [POLICY], 9, { applied: 2, live: 7, planned: 2 }),
      note: { severity: 'error', facts: { from: 7, to: 2 } },
    },
    'an update that undoes a policy': {
      ...history([policy(2, 5), update(5, 2)]),
      mail: 'once',
      note: { severity: 'warning', basis: 'suspected', facts: { from: 5, to: 2, scaler: 'busy' } },
      check({ fixes }, { items }) {
        expect(fixes[0].snippet).toContain('set-desired-capacity --auto-scaling-group-name shop --desired-capacity 5');
        expect(items[0].key).toBe(`desired-capacity-reset ${NOW - 60_000}`);
      },
    },
    'an update that undoes several steps': history([policy(2, 5), policy(5, 8), policy(8, 7), update(7, 2)]),
    'an update to the minimum, where the history starts later': history([policy(4, 8), update(8, 2, 2)]),
    'an update that undoes a finished schedule': history([schedule(2, 6), update(6, 2)], { ScalingPolicies: [] }),
    'a reset that the policy has since made up for': history([policy(2, 5), update(5, 2), policy(2, 5)]),
    'a reset when the policies cannot be read': history([policy(2, 5), update(5, 2)], { ScalingPolicies: undefined }),
    'a printed plan that shrinks the group': {
      message: printed('~ desired_capacity   = 9 -> 2\n ~ user_data = "a" -> "sw0rdfish"'),
      note: { basis: 'suspected', facts: { from: 9, to: 2 } },
      check: (note) => expect(JSON.stringify(note)).not.toContain('sw0rdfish'),
    },
    'a printed plan that takes drift back up': { message: drifted(6, 2) + printed('~ desired_capacity = 2 -> 6') },
    "the CDK's warning": {
      message:
        '[Warning at /Shop/Group] desiredCapacity has been configured. Be aware this will reset the size of your AutoScalingGroup on every deployment.',
      note: { severity: 'warning' },
    },
  },
  silent: {
    'a resize in the code': planned(5, 5, 2),
    'a resize in the code beside drift': planned(2, 5, 3),
    'drift under ignore_changes': planned(2, 5, 5),
    'a template with no size': template(false, [POLICY]),
    'a template with nothing that scales': template(true, []),
    'a template whose limits leave a policy no room': template(true, [POLICY], 2),
    'an update with no scaling before it': history([update(5, 2)]),
    'an update that undoes a person': history([policy(2, 3), byHand(3, 5), update(5, 2)]),
    'a size set by hand': history([policy(2, 5), byHand(5, 2)]),
    'an update that goes further': history([policy(2, 5), update(5, 8)]),
    'an update to a new size in between': history([policy(2, 8), update(8, 6)]),
    'a shutdown': history([policy(2, 5), update(5, 0, 0)]),
    'a lower maximum': history([policy(2, 5), update(5, 2, 1, 2)]),
    'a deploy that removed the policy too': history([policy(2, 5), update(5, 2)], { ScalingPolicies: [] }),
    "yesterday's reset": history([policy(2, 5), update(5, 2)], { ago: 86_400 }),
    'a printed increase': { message: printed('~ desired_capacity = 2 -> 6') },
    'a printed resize with new limits': { message: printed('~ desired_capacity = 6 -> 2\n ~ min_size = 6 -> 2') },
    'printed drift alone': { message: drifted(6, 2) },
    'a printed change to a schedule': {
      message: printed('~ desired_capacity = 6 -> 2', 'aws_autoscaling_schedule.night'),
    },
  },
});

it('mails a reset once, however many instances it terminates', async () => {
  const { emails } = await cliJson(['replay', 'events/30-deploy-resets-capacity']);
  expect(emails).toMatchObject([{ subject: expect.stringMatching(/reset the .*from 5 to 2$/) }]);
});
