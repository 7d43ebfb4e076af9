import { at, failed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, ended, heard, NEXT_ID, refreshing, STACK, says, stillAt, to, UNREADABLE, written } from './fixtures.js';

const checkpoints = (CheckpointDelay) => ({
  StartTime: at(-600),
  PercentageComplete: 50,
  InstancesToUpdate: 1,
  Preferences: { CheckpointPercentages: [20, 50, 100], CheckpointDelay },
});
const reached = (delay) => heard(['checkpoint', -60, { percentage: 50, delay }]);

causeSuite('refresh-checkpoint-delay-default', {
  finds: {
    'the pause, with its end and the total': {
      account: refreshing(checkpoints(3600)),
      observed: reached(3600),
      note: { severity: 'warning', basis: 'confirmed', facts: { totalSeconds: 7200, resumesAt: at(3540) } },
      mail: 'once',
      check: says('10:59 UTC', '2 h in all', 'A running refresh cannot be changed'),
    },
    'the pauses to come, as advice': {
      account: refreshing({ ...checkpoints(undefined), PercentageComplete: 0, InstancesToUpdate: 2 }),
      mail: 'advice',
    },
    'a pause whose event was lost': {
      account: refreshing(checkpoints(3600)),
      observed: stillAt(50, -300),
      note: { basis: 'suspected' },
      mail: 'once',
    },
    'no pause while launches fail at a checkpoint': {
      account: refreshing(checkpoints(3600), {}, { Activities: [failed('Odd.')] }),
      observed: stillAt(50, -300),
      mail: 'advice',
    },
    "a pause in a stack's rollback, with no second mail": {
      account: refreshing([checkpoints(3600), ended('Failed', -620, { ...to(2), InstanceRefreshId: NEXT_ID })], STACK),
      observed: reached(3600),
      mail: 'advice',
    },
    'the event alone': { account: UNREADABLE, observed: reached(3600), note: { basis: 'message-only' }, mail: 'once' },
    'checkpoints with no delay in a template': {
      ...written({ checkpoints: [20, 50, 100] }, { tool: 'cloudformation' }),
      note: { severity: 'warning' },
      check: edits(['checkpointDelay', 300]),
    },
    'a delay no shorter than the warm-up': {
      ...written({ checkpoints: [50, 100], warmup: 900 }),
      check: edits(['checkpointDelay', 900]),
    },
    'the event, pasted': { message: '{"CheckpointPercentage": "50", "CheckpointDelay": "3600"}' },
  },
  silent: {
    'a delay that someone chose': { account: refreshing(checkpoints(300)), observed: reached(300) },
    'a refresh that has ended': { account: refreshing({ ...checkpoints(3600), ...ended('Successful') }) },
    'an hour that is written down': written({ checkpoints: [50, 100], checkpointDelay: 3600 }),
    'a delay of 0': written({ checkpoints: [50, 100], checkpointDelay: 0 }),
    'a delay that is computed': written({ checkpoints: [50, 100] }, { deploy: { unresolved: ['checkpointDelay'] } }),
    'a single checkpoint at the end': written({ checkpoints: [100] }),
    'a longer delay, pasted': { message: '"CheckpointDelay": 36000' },
  },
});
