import { expect } from 'vitest';
import { ACCOUNT, IMAGE } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { launching } from '../launch-template/launch-cases.js';

const SAID = `Not authorized for images: [${IMAGE}].`;

causeSuite('ami-not-authorized', {
  finds: {
    'a hidden image that AWS refuses': {
      account: launching({}, SAID, { Images: [] }),
      note: { basis: 'confirmed', awsSaid: expect.stringContaining(SAID) },
      check: (note) => expect(note.fixes[0].snippet).toContain(`UserId=${ACCOUNT}`),
    },
    "EKS's wording": {
      message: `You are not authorized to launch instances with this launch template. ${SAID}`,
      note: { facts: { imageId: IMAGE } },
    },
  },
  silent: {
    'a hidden image with no word from AWS': { account: { Images: [] } },
    'an image that is shared again': { account: launching({}, SAID) },
    "OpenStack's refusal": { message: 'Not authorized for image 6f1c0b5e-2d0a-4f0e-9d55-0e0c5d1f2a3b.' },
  },
});
