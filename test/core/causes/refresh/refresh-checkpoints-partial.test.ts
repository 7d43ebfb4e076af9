import { causeSuite } from '../../../support/cause-suite.js';
import { edits, ended, heard, refreshing, SPLIT, says, UNREADABLE, written } from './fixtures.js';

const HALF = { Preferences: { CheckpointPercentages: [50], CheckpointDelay: 60 } };

causeSuite('refresh-checkpoints-partial', {
  finds: {
    'a list that ends under 100': {
      ...written({ checkpoints: [10, 40], checkpointDelay: 60 }),
      note: { severity: 'warning' },
      check: edits(['checkpointPercentages', [10, 40, 100]]),
    },
    'a refresh that ended there, as advice': {
      account: refreshing(ended('Successful', -60, HALF), SPLIT),
      mail: 'advice',
      check: says('1 instance runs version 1'),
    },
  },
  silent: {
    'a list that ends with 100': written({ checkpoints: [10, 100], checkpointDelay: 60 }),
    'no checkpoints': written({}),
    'a list with a computed item': written(
      { checkpoints: [10] },
      { deploy: { unresolved: ['checkpointPercentages'] } },
    ),
    'a partial refresh of last week': { account: refreshing(ended('Successful', -604_800, HALF)) },
    'the checkpoints that events have shown so far': {
      account: UNREADABLE,
      observed: heard(['checkpoint', -10, { percentage: 50, delay: 60 }]),
    },
  },
});
