import { expect } from 'vitest';
import { instanceId } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

causeSuite('signal-failure', {
  finds: {
    'the instance that failed, and advises no wait': {
      message: `Received FAILURE signal with UniqueId ${instanceId(7)}`,
      note: { outlook: 'needs-change', facts: { instanceId: instanceId(7) } },
      check: (note) => {
        expect(note.fixes[0].snippet).toContain(`--instance-id ${instanceId(7)}`);
        expect(JSON.stringify(note.fixes)).not.toMatch(/timeout|tune/i);
      },
    },
    'the count alone': {
      message: 'Received 1 FAILURE signal(s) out of 2. Unable to satisfy 100% MinSuccessfulInstancesPercent',
    },
    'a wait condition that an instance failed': {
      message: "WaitCondition received failed message: 'Setup failed' for uniqueId: i-0c0ffee0c0ffee012",
      note: { headline: 'i-0c0ffee0c0ffee012 signaled a startup failure to CloudFormation' },
    },
  },
  silent: {
    'a wait condition that no instance answered': {
      message: "WaitCondition received failed message: 'Not approved' for uniqueId: review",
    },
    'a timeout': {
      message: 'Failed to receive 1 resource signal(s). Each resource signal timeout is counted as a FAILURE.',
    },
  },
});
