import { causeSuite } from '../../../support/cause-suite.js';
import { edits, says, written } from './fixtures.js';

const ROLLING = { rollingUpdate: { waitsForSignals: false } };

causeSuite('refresh-preferences-invalid', {
  finds: {
    'checkpoints out of order': {
      ...written({ checkpoints: [50, 20, 50, 100], checkpointDelay: 60 }),
      note: { severity: 'error' },
      check: edits(['checkpointPercentages', [20, 50, 100]]),
    },
    'two faults, in one edit': {
      ...written({ checkpointDelay: 60, minHealthy: 20, maxHealthy: 200 }),
      check: edits(['checkpointDelay', null], ['maxHealthyPercentage', 120]),
    },
    'a maximum alone': {
      ...written({ maxHealthy: 150 }, { tool: 'cloudformation' }),
      check: edits(['minHealthyPercentage', 100]),
    },
    'a delay of three days': {
      ...written({ checkpoints: [50, 100], checkpointDelay: 259_200 }),
      check: edits(['checkpointDelay', 172_800]),
    },
    'a bake time of three days': written({ bakeTime: 259_200 }),
    'eleven alarms': written({ alarms: [...'abcdefghijk'] }),
    'a rolling update beside it': {
      ...written({}, { tool: 'cloudformation', deploy: ROLLING }),
      check: says('Remove AutoScalingRollingUpdate'),
    },
    'the order, pasted': {
      message: 'Checkpoint percentages must be sorted in ascending order with no duplicates.',
      check: says('Sort the checkpoints'),
    },
    'a bad value, pasted': {
      message:
        "1 validation error detected: Value '' at 'preferences.standbyInstances' failed to satisfy constraint: Member must satisfy enum value set",
      note: { facts: { preference: 'standbyInstances' } },
    },
    'only the advice at its end': {
      message: 'Specify MinHealthyPercentage, or remove MaxHealthyPercentage, and try again.',
    },
    'a range that is put as a ban': {
      message: 'The MaxHealthyPercentage minus the MinHealthyPercentage cannot be greater than 100.',
    },
    'a named preference with its rule': { message: 'BakeTime must be between 0 and 172800 seconds.' },
    'a strategy that is refused': { message: 'The instance refresh strategy is not valid.' },
  },
  silent: {
    'a bake time of ECS': { message: 'bakeTimeInMinutes must be between 0 and 1440.' },
    'the widest range': written({ minHealthy: 0, maxHealthy: 100, checkpoints: [1, 100], checkpointDelay: 0 }),
    'a maximum beside a computed minimum': written(
      { maxHealthy: 200 },
      { deploy: { unresolved: ['minHealthyPercentage'] } },
    ),
    'a delay beside computed checkpoints': written(
      { checkpointDelay: 60 },
      { deploy: { unresolved: ['checkpointPercentages'] } },
    ),
    'a rolling update alone': written({}, { tool: 'cloudformation', deploy: { ...ROLLING, refresh: undefined } }),
  },
});
