import { causeSuite } from '../../../support/cause-suite.js';
import { closed, failing, pasted } from '../capacity/fixtures.js';

causeSuite('account-restricted', {
  finds: {
    'a blocked account': {
      account: failing(closed('This account is currently blocked and not recognized as a valid account.')),
      note: { outlook: 'needs-change' },
      mail: 'at-once',
    },
    'a Region that is being verified': {
      account: failing(closed('Your request for accessing resources in this region is being validated.')),
      note: { outlook: 'may-clear' },
      mail: 'if-lasting',
    },
    'a new account': {
      message: 'PendingVerification: Your account is currently being verified.',
      note: { outlook: 'may-clear' },
    },
    ...pasted(
      'You are not subscribed to this service. Please see https://aws.amazon.com/.',
      'An error occurred (Blocked) when calling the RunInstances operation',
    ),
  },
  silent: pasted(
    'Blocked: the pull request needs a review',
    'An error occurred (OptInRequired) when calling the ListBuckets operation: You are not subscribed to this service.',
  ),
});
