import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf, upgraded } from '../launch-template/launch-cases.js';

const LOST = 'Instance became unhealthy while waiting for instance to be in InService state.';
const because = (reason) => `${LOST} Termination Reason: ${reason}`;

causeSuite('instance-terminated-at-boot', {
  finds: {
    'a shutdown from inside, with the way back': {
      account: upgraded({}, because('Client.InstanceInitiatedShutdown: Instance initiated shutdown')),
      mail: 'at-once',
      check: (note) => expect(edits(note)).toEqual([['templateVersion', '1']]),
    },
    'a call from outside': {
      message: because('Client.UserInitiatedShutdown: User initiated shutdown'),
      check: (note) => expect(note.fixes[0].snippet).toContain('cloudtrail'),
    },
    "a reason on AWS's side, which may clear": {
      message: because('Server.ScheduledStop: Stopped due to scheduled retirement'),
      note: { outlook: 'may-clear' },
    },
    'no reason, with the likely ones': { message: LOST, check: (note) => expect(textOf(note)).toContain('KMS') },
    'no reason, less what the facts rule out': {
      account: launching({}, LOST, { EbsEncryptionByDefault: [false] }),
      check: (note) => expect(textOf(note)).not.toContain('KMS'),
    },
    "EC2's state reason alone": {
      message: 'Client.UserInitiatedShutdown: User initiated shutdown',
      note: { headline: 'a new instance was stopped from outside before it was in service' },
    },
  },
  silent: {
    'a reason that has its own cause': {
      message: because('Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state'),
    },
    'an instance that someone stopped long after its launch': {
      message: '"StateReason": { "Code": "Client.UserInitiatedShutdown" }',
    },
  },
});
