import { expect } from 'vitest';
import { ACCOUNT, at, IMAGE, image } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { launching } from '../launch-template/launch-cases.js';

const SAID = `AMI '${IMAGE}' is disabled, and cannot be run.`;

causeSuite('ami-disabled', {
  finds: {
    "the account's own image": {
      account: { Images: [image({ State: 'disabled', OwnerId: ACCOUNT })] },
      note: { basis: 'confirmed' },
      check: (note) => expect(note.fixes[0].snippet).toContain(`enable-image --image-id ${IMAGE}`),
    },
    "another owner's, which EC2 hides": {
      account: launching({}, SAID, { Images: [] }),
      check: (_note, { notes }) => expect(notes).toHaveLength(1),
    },
    'the pasted message': { message: SAID, note: { facts: { imageId: IMAGE } } },
  },
  silent: {
    'an image that is enabled again': { account: launching({}, SAID) },
    'a deprecated image, which still launches': { account: { Images: [image({ DeprecationTime: at(-86_400) })] } },
  },
});
