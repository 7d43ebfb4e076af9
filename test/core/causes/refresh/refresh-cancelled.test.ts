import { causeSuite } from '../../../support/cause-suite.js';
import { ended, gives, NEXT_ID, refreshing, SPLIT, says } from './fixtures.js';

causeSuite('refresh-cancelled', {
  finds: {
    'only the end of the reason': { message: 'ongoing instance launches and terminations due to user request.' },
    'a group left with two versions, as one warning': {
      account: refreshing(ended('Cancelled'), SPLIT),
      note: { severity: 'warning' },
      mail: 'once',
      check: says('mixed', '1 instance runs version 2'),
    },
    'info when nothing was replaced': {
      account: refreshing(ended('Cancelled', -60, { PercentageComplete: 0 })),
      note: { severity: 'info' },
      mail: 'progress',
    },
    'info while it is being cancelled': {
      account: refreshing({ Status: 'Cancelling', PercentageComplete: 50 }, SPLIT),
      mail: 'never',
      check: gives('refresh-cancelled'),
    },
    'a request, pasted': { message: 'Cancelled due to user request.' },
    'the wait before it, pasted': { message: 'Replacing instances before cancelling.' },
  },
  silent: {
    'one that made way for the next': {
      account: refreshing([{ InstanceRefreshId: NEXT_ID }, ended('Cancelled', -130)], SPLIT),
    },
    'one of two days ago': { account: refreshing(ended('Cancelled', -172_800), SPLIT) },
    'a rollback on request': { message: 'Rollback triggered due to user request.' },
  },
});
