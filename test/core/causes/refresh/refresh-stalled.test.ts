import { expect } from 'vitest';
import { at, failed, hook, instances, launched } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { alarm, heard, refreshing, STACK, says, stillAt, UNREADABLE, WATCHED } from './fixtures.js';

const HALF = { StartTime: at(-9000), PercentageComplete: 50, InstancesToUpdate: 1 };
const CHECKPOINTS = { Preferences: { CheckpointPercentages: [50, 100] } };
const still = (seconds, fields = {}, groupFields = {}, keys = {}) => ({
  account: refreshing({ ...HALF, ...fields }, groupFields, keys),
  observed: stillAt(50, -seconds),
});

causeSuite('refresh-stalled', {
  finds: {
    'no progress since earlier looks': {
      ...still(1000),
      note: { severity: 'warning', basis: 'confirmed' },
      mail: 'at-once',
      check: says('for 17 min', 'grace period 300 s', 'cancel-instance-refresh'),
    },
    'no activity for long, on a first look': { account: refreshing(HALF, {}, { Activities: [launched(-2000)] }) },
    'a refresh that never left 0%': { account: refreshing({ StartTime: at(-1000) }) },
    'an error when the group is short': {
      ...still(1000, {}, { Instances: instances(1) }),
      note: { severity: 'error' },
    },
    'no progress long after a pause': {
      account: refreshing({ ...HALF, ...CHECKPOINTS }),
      observed: { ...stillAt(50, -5000), ...heard(['checkpoint', -5000, { percentage: 50, delay: 3600 }]) },
      check: says('for 23 min'),
    },
    'a stall far from any checkpoint': still(
      1000,
      { Preferences: { CheckpointPercentages: [10, 100] }, InstancesToUpdate: 5 },
      { DesiredCapacity: 10, Instances: instances(10) },
    ),
    'a suspended InstanceRefresh process, at once': {
      account: refreshing({}, { SuspendedProcesses: [{ ProcessName: 'InstanceRefresh' }] }),
      note: { severity: 'error', outlook: 'needs-change' },
      check: says('--scaling-processes InstanceRefresh'),
    },
    "the stack's own way to stop": {
      ...still(1000, {}, STACK),
      check: (note) => {
        says('cancel-update-stack --stack-name shop-stack')(note);
        expect(JSON.stringify(note)).not.toMatch(/rollback-?instance-?refresh/i);
      },
    },
    'a symptom when launches fail': {
      ...still(1000, {}, {}, { Activities: [failed('Odd.')] }),
      check: (_note, { items }) =>
        expect(items.map(({ note, symptom }) => [note.cause, symptom])).toEqual([
          ['unknown', false],
          ['refresh-stalled', true],
        ]),
    },
  },
  silent: {
    'a wait that the settings explain': still(800),
    'a first look with nothing to date it by': { account: refreshing(HALF) },
    'a long warm-up': still(1500, { Preferences: { InstanceWarmup: 1200 } }),
    'a long grace period': still(1500, {}, { HealthCheckGracePeriod: 1500 }),
    'a termination hook': still(
      1500,
      {},
      {},
      {
        LifecycleHooks: [hook({ LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 1800 })],
      },
    ),
    'connection draining': still(
      1500,
      {},
      {},
      {
        Activities: [
          launched(-1500, 0, {
            Description: 'Terminating EC2 instance',
            StatusCode: 'WaitingForELBConnectionDraining',
          }),
        ],
      },
    ),
    'an announced pause': {
      account: refreshing(HALF),
      observed: { ...stillAt(50, -3000), ...heard(['checkpoint', -3000, { percentage: 50, delay: 3600 }]) },
    },
    'a pause whose event was lost': still(3000, CHECKPOINTS),
    'the first batch after such a pause': still(3700, { ...CHECKPOINTS, InstancesToUpdate: 0 }),
    'bake time': still(3000, { Status: 'Baking', Preferences: { BakeTime: 3600 } }),
    'a large group that is replaced one by one': still(
      1500,
      { InstancesToUpdate: 150, Preferences: { MinHealthyPercentage: 100 } },
      { DesiredCapacity: 300, Instances: instances(300) },
    ),
    'work in the warm pool': {
      account: refreshing(
        { ...HALF, PercentageComplete: 100, ProgressDetails: { WarmPoolProgress: { InstancesToUpdate: 4 } } },
        {},
        { Activities: [launched(-100)] },
      ),
      observed: stillAt(100, -3000),
    },
    'an alarm that has only just got data': still(3000, { Preferences: WATCHED }, {}, alarm('OK', -60)),
    'a start that lies after the clock': { account: refreshing({ StartTime: at(5000) }) },
    'events alone, whose last may be lost': { account: UNREADABLE, observed: heard(['started', -9000]) },
  },
});
