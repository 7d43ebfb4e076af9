import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf } from './launch-cases.js';

const SAID = "The key pair 'ops' does not exist.";

causeSuite('key-pair-not-found', {
  finds: {
    'a missing key pair, before any failure': {
      account: launching({ KeyName: 'ops' }),
      note: { basis: 'confirmed', facts: { keyName: 'ops' } },
      check: (note) => expect(edits(note)).toEqual([['keyName', null]]),
    },
    "a file's name in place of the key's": {
      account: launching({ KeyName: 'ops.pem' }),
      check: (note) => expect(edits(note)[0]).toEqual(['keyName', 'ops']),
    },
    'a name that must stay text in a shell': {
      account: launching({ KeyName: '$(reboot)' }),
      check: (note) => expect(note.fixes[0].snippet).toContain("--key-name '$(reboot)'"),
    },
    'the message when key pairs cannot be read': {
      account: launching({ KeyName: 'ops' }, SAID, { KeyPairs: undefined }),
      note: { basis: 'message-only' },
    },
    'an empty name': {
      message: 'The key pair  does not exist',
      check: (note) => expect(textOf(note)).toContain('empty string'),
    },
  },
  silent: {
    'a script that makes its own keys': { message: 'RSA key pair does not exist, generating one' },
    'a key pair that was imported since': {
      account: launching({ KeyName: 'ops' }, SAID, { KeyPairs: [{ KeyName: 'ops' }] }),
    },
    'key pairs that cannot be read': { account: launching({ KeyName: 'ops' }, undefined, { KeyPairs: undefined }) },
    "keytool's error": { message: 'keytool error: Key pair not generated, alias <shop> already exists' },
  },
});
