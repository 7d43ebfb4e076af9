import { expect } from 'vitest';
import { instanceId } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

const UNABLE = 'Unable to satisfy 100% MinSuccessfulInstancesPercent requirement';

causeSuite('signal-timeout', {
  finds: {
    'no signal': { message: `Received 0 SUCCESS signal(s) out of 2. ${UNABLE}`, note: { facts: { wanted: '2' } } },
    'some signals, which clears the network': {
      message: `Received 2 SUCCESS signal(s) out of 3. ${UNABLE}`,
      check: (note) => expect(note.evidence[0]).toContain('Some signals came'),
    },
    'a timeout that is counted as a FAILURE': {
      message:
        'Failed to receive 1 resource signal(s) for the current batch. Each resource signal timeout is counted as a FAILURE.',
    },
    'a message cut before the count': { message: 'CREATE_FAILED Received 0 SUCCESS signal(s) out' },
    'a wait condition': {
      message: 'WaitCondition timed out. Received 1 conditions when expecting 2',
      note: { headline: 'CloudFormation got 1 of 2 signals from new instances in time' },
    },
    'a count replaced by a letter': { message: 'Failed to receive N resource signal(s) within the specified duration' },
  },
  silent: {
    'a FAILURE signal that is counted as a missing SUCCESS': {
      message: `Received 0 SUCCESS signal(s) out of 1. ${UNABLE}\nReceived FAILURE signal with UniqueId ${instanceId(1)}`,
    },
    'a signal that came': { message: `Received SUCCESS signal with UniqueId ${instanceId(1)}` },
  },
});
