import { at, instanceId, instances, launched } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { ended, gives, heard, refreshing, SPLIT, says, stillAt, UNREADABLE } from './fixtures.js';

const PAUSED = {
  StartTime: at(-600),
  PercentageComplete: 33,
  InstancesToUpdate: 1,
  Preferences: { CheckpointPercentages: [50, 100], CheckpointDelay: 600 },
};
const BAKING = 'Waiting for bake time to finish before continuing. There are 240 seconds left.';

causeSuite('refresh-in-progress', {
  finds: {
    'a healthy refresh, and nothing else': {
      account: refreshing({ PercentageComplete: 50 }, SPLIT),
      note: { severity: 'info', facts: { versions: ['1 on version 1 of "shop"', '1 on version 2 of "shop"'] } },
      mail: 'progress',
      check: gives('refresh-in-progress'),
    },
    'a pending refresh, which has no start time': {
      account: refreshing({ Status: 'Pending', StartTime: undefined, PercentageComplete: undefined }),
      check: says('about to start'),
    },
    'the end of a warm-up': {
      account: refreshing({ Preferences: { InstanceWarmup: 600 } }, {}, { Activities: [launched(-100, 40)] }),
      check: says('warmup by 10:09 UTC'),
    },
    'launch before terminate': {
      account: refreshing({ Preferences: { MinHealthyPercentage: 100, MaxHealthyPercentage: 110 } }),
      check: says('launches before it terminates'),
    },
    '33% at a 50% checkpoint': {
      account: refreshing(PAUSED, { Instances: instances(3) }),
      observed: heard(['checkpoint', -60, { percentage: 50, delay: 600 }]),
      check: says('50% checkpoint until 10:09 UTC', '1 of 3 is 33%'),
    },
    'a pause that no event announced': {
      account: refreshing(PAUSED),
      observed: stillAt(33, -300),
      check: says('seems to be paused', 'by about 10:05 UTC'),
    },
    'the end of baking, from its event': {
      account: refreshing({ PercentageComplete: 100, Preferences: { BakeTime: 1800 } }),
      observed: heard(['baking', -60]),
      check: says('baking until 10:29 UTC'),
    },
    'the end of baking, from the reason': {
      account: refreshing({ Status: 'Baking', StatusReason: BAKING }),
      check: says('baking until 10:04 UTC'),
    },
    'what is left in the warm pool': {
      account: refreshing({ ProgressDetails: { WarmPoolProgress: { PercentageComplete: 0, InstancesToUpdate: 3 } } }),
      check: says('warm pool has 3 instances'),
    },
    'an event alone': { account: UNREADABLE, observed: heard(['started', -10]), note: { basis: 'message-only' } },
    'a wait for health data, pasted': {
      message: `Waiting for remaining instances to be available. For example: ${instanceId(1)} has insufficient data to evaluate its health with Amazon EC2.`,
      note: { severity: 'info', facts: { instanceId: instanceId(1) } },
      check: says('no health result yet'),
    },
    'bake time, pasted': { message: BAKING, check: says('4 min of bake time') },
  },
  silent: {
    'a start event that arrives after the end': {
      account: refreshing(ended('Successful')),
      observed: heard(['started', -1]),
    },
    'a start event from two days ago': { account: UNREADABLE, observed: heard(['started', -172_800]) },
    'a stalled refresh': { account: refreshing({ StartTime: at(-3000) }) },
    'a deleted group': { account: { AutoScalingGroups: [] }, observed: heard(['started', -10]) },
    'the same headline about a protected instance': {
      message: `Waiting for remaining instances to be available. For example: ${instanceId(1)} is protected.`,
    },
  },
});
