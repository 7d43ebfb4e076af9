import { expect } from 'vitest';
import { IMAGE, image } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { launching } from '../launch-template/launch-cases.js';

const CODE = 'k9q2w8e7r6t5y4u3i2o1p0asd';
const SAID = 'In order to use this AWS Marketplace product you need to accept terms and subscribe.';

causeSuite('marketplace-subscription-required', {
  finds: {
    "the product's page, from the message": {
      message: `OptInRequired: ${SAID} To do so please visit https://aws.amazon.com/marketplace/pp?sku=${CODE}.`,
      check: (note) => expect(note.fixes[0].snippet).toBe(`https://aws.amazon.com/marketplace/pp?sku=${CODE}`),
    },
    "the product's page, from the image": {
      account: launching({}, SAID, { Images: [image({ ProductCodes: [{ ProductCodeId: CODE }] })] }),
      note: { facts: { productCode: CODE, imageId: IMAGE } },
    },
    'only the end of the message': { message: 'accept terms and subscribe. To do so please visit' },
  },
  silent: {
    'an image that is no longer a Marketplace one': {
      account: launching({}, SAID, { Images: [image({ ProductCodes: [] })] }),
    },
    'an account that is not signed up for EC2': { message: 'OptInRequired: You are not subscribed to this service.' },
  },
});
