import { expect } from 'vitest';
import { failed, group, instances, launched, mixed } from '../../support/account.js';
import { causeSuite } from '../../support/cause-suite.js';

const MESSAGE = 'The moon is in the wrong phase. Launching EC2 instance failed.';

causeSuite('unknown', {
  finds: {
    'a message that names no cause, quoted whole': {
      account: { Activities: [failed(MESSAGE)] },
      note: { outlook: 'unknown', basis: 'message-only', awsSaid: MESSAGE },
      mail: 'if-lasting',
    },
    'the call that a mixed instances policy makes': {
      account: { AutoScalingGroups: [group(mixed(['m5.large']))], Activities: [failed(MESSAGE)] },
      check: (note) => expect(note.fixes[0].snippet).toContain('AttributeValue=CreateFleet'),
    },
  },
  silent: {
    'a failure that a later launch made good': {
      account: {
        AutoScalingGroups: [group({ Instances: instances(2) })],
        Activities: [launched(-50), failed(MESSAGE, -60)],
      },
    },
    'a known message': { message: "The placement group 'x' is unknown." },
  },
});
