import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, failing, pasted } from './fixtures.js';

causeSuite('aws-transient-error', {
  finds: {
    'throttling, mailed only if it lasts': {
      account: failing(closed('Request limit exceeded.')),
      note: { outlook: 'may-clear', headline: expect.stringContaining('throttling') },
      mail: 'if-lasting',
    },
    'an internal error': {
      message: closed('An internal error has occurred.'),
      note: { headline: expect.stringContaining('internal error') },
    },
    ...pasted(
      closed('Rate exceeded.'),
      'An error occurred (RequestLimitExceeded) when calling the RunInstances operation (reached max retries: 4): Request limit exceeded.',
      'An error occurred (Throttling) when calling the UpdateAutoScalingGroup operation: Rate exceeded',
      'Server.InternalError: Internal error on launch',
      'InternalError: An internal error has occurred',
      'Service Unavailable. Validating load balancer configuration failed.',
    ),
    'only the end of a throttle': {
      message: 'on ec2:RunInstances because it exceeded its request rate limit.',
      note: { headline: 'AWS is throttling the calls that launch instances' },
    },
    "EC2's request rate": {
      message:
        'RequestLimitExceeded: The maximum request rate permitted by the Amazon EC2 APIs has been exceeded for your account.',
    },
    "EC2's other code for an internal error": { message: 'ServerInternal: An internal error has occurred.' },
  },
  silent: pasted(
    'ServiceUnavailable: The request has failed due to a temporary failure of the server.',
    'toomanyrequests: Rate exceeded',
    'npm error 429 rate limit exceeded',
    'GitHub API request limit exceeded.',
    'An error occurred (RequestLimitExceeded) when calling the DescribeVolumes operation: Request limit exceeded.',
    'An error occurred (Throttling) when calling the DescribeStacks operation: Rate exceeded',
    'Service Unavailable',
    'Internal Server Error',
    'curl: (22) 503 Service Unavailable',
    'Gradle: An internal error has occurred. See the log.',
    'Client.InternalError: Client error on launch',
  ),
});
