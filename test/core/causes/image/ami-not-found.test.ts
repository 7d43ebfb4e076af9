import { expect } from 'vitest';
import { group, IMAGE, image, instances, refresh, TEMPLATE } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf, upgraded } from '../launch-template/launch-cases.js';

const SAID = `The image id '[${IMAGE}]' does not exist.`;
const NEXT = 'ami-0dead0dead0dead01';
const refreshing = {
  AutoScalingGroups: [group({ Instances: instances(2) })],
  InstanceRefreshes: [refresh({ DesiredConfiguration: { LaunchTemplate: { ...TEMPLATE, Version: '2' } } })],
};

causeSuite('ami-not-found', {
  finds: {
    'the message and an absent image': {
      account: launching({}, SAID, { Images: [] }),
      note: { basis: 'confirmed', facts: { imageId: IMAGE } },
      mail: 'at-once',
    },
    'an absent image alone, without claiming that it was deleted': {
      account: { Images: [], AutoScalingGroups: [group({ Instances: instances(2) })] },
      mail: 'advice',
      check: (note) => expect(textOf(note)).toMatch(/cannot be found.*no longer shared/s),
    },
    'an image whose build failed': {
      account: { Images: [image({ State: 'failed' })] },
      check: (note) => expect(textOf(note)).not.toContain('Recycle'),
    },
    'the way back to the version that runs': {
      account: upgraded({ ImageId: NEXT }, SAID.replace(IMAGE, NEXT)),
      check: (note) => expect(edits(note)).toEqual([['templateVersion', '1']]),
    },
    "a refresh's desired configuration": {
      account: upgraded({ ImageId: NEXT }, SAID.replace(IMAGE, NEXT), refreshing),
      note: { severity: 'error' },
      check: (note) => expect(textOf(note)).toMatch(/refresh's desired configuration.*cancel-instance-refresh/s),
    },
    'the message alone when images cannot be read': {
      account: launching({}, SAID, { Images: undefined }),
      note: { basis: 'message-only' },
    },
    'a missing SSM parameter': {
      account: launching({ ImageId: 'resolve:ssm:/shop/image:3' }, 'The following aliases are invalid: /shop/image:3.'),
      note: { facts: { parameter: '/shop/image' } },
    },
    'a deregistered image, pasted': {
      message: `The image ID '${IMAGE}' is no longer available`,
      note: { facts: { imageId: IMAGE } },
    },
    'only the end of the message': {
      message: "'[ami-0c0ffee0c0ffee001]' does not exist",
      note: { facts: { imageId: 'ami-0c0ffee0c0ffee001' } },
    },
    'a value that is no image id': { message: 'Value (shop) for parameter imageId is invalid.' },
  },
  silent: {
    "a registry's image id": { message: 'The image id 3f9a1c does not exist in the registry' },
    'an image that AWS refuses as unshared': {
      account: launching({}, `Not authorized for images: [${IMAGE}].`, { Images: [] }),
    },
    'an image that is there again': { account: launching({}, SAID) },
    'images that cannot be read, with no failure': { account: { Images: undefined } },
    'a missing Docker image': {
      message: "Error response from daemon: image 'shop:1.2' does not exist or no pull access",
    },
  },
});
