import { expect } from 'vitest';
import { at, IMAGE, image } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { launching } from '../launch-template/launch-cases.js';

const SAID = `AMI ${IMAGE} is pending, and cannot be run.`;

causeSuite('ami-pending', {
  finds: {
    'an image being created, mailed only if it lasts': {
      account: launching({}, SAID, { Images: [image({ State: 'pending', CreationDate: at(-240) })] }),
      note: { basis: 'confirmed', outlook: 'may-clear' },
      mail: 'if-lasting',
      check: (note) => expect(note.evidence).toContain('It has been pending for 4 min.'),
    },
    'the pasted message': { message: SAID, note: { facts: { imageId: IMAGE } } },
  },
  silent: {
    'an image that has become available': { account: launching({}, SAID) },
    "Packer's progress": { message: `Waiting for AMI ${IMAGE} to become ready...` },
  },
});
