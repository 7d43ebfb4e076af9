import { causeSuite } from '../../../support/cause-suite.js';
import { refreshing, says } from './fixtures.js';

causeSuite('refresh-already-running', {
  finds: {
    'a second start': {
      message: 'An Instance Refresh is already in progress and blocks the execution of this Instance Refresh.',
      note: { outlook: 'may-clear' },
      check: says('--wait'),
    },
    "CloudTrail's code": { message: '"errorCode": "InstanceRefreshInProgressFault"' },
    'an update during a refresh': {
      message: 'ValidationError: An active instance refresh with a desired configuration exists.',
      check: says('cannot be changed'),
    },
  },
  silent: {
    'the opposite refusal': { message: 'No in progress or pending Instance Refresh found for Auto Scaling group shop' },
    'a refresh that simply runs': { account: refreshing({}) },
  },
});
