import { causeSuite } from '../../../support/cause-suite.js';
import { says } from './fixtures.js';

causeSuite('refresh-not-running', {
  finds: {
    'only the end of the message': { message: 'or baking Instance Refresh found for Auto Scaling group shop.' },
    'a cancel': {
      message: 'No in progress, baking, pending, or cancelling Instance Refresh found for Auto Scaling group shop.v2.',
      note: { severity: 'warning', facts: { group: 'shop.v2' } },
      check: says('to cancel'),
    },
    'a rollback': {
      message: 'No in progress or baking Instance Refresh found for Auto Scaling group shop.',
      note: { severity: 'error' },
      check: says('to roll back', 'old launch template version'),
    },
    'the code alone': {
      message: 'An error occurred (ActiveInstanceRefreshNotFound) when calling the CancelInstanceRefresh',
    },
    'a hyphen in the state': { message: 'No in-progress instance refresh found for Auto Scaling group shop.' },
  },
  silent: {
    'the opposite refusal': { message: 'An Instance Refresh is already in progress' },
  },
});
