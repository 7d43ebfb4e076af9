import { expect } from 'vitest';
import { group, instances } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching } from '../launch-template/launch-cases.js';

const SAID = "Volume of size 4GB is smaller than  snapshot 'snap-05a505a505a505a51', expect size >= 8GB.";
const sized = (VolumeSize, DeviceName = '/dev/xvda') => ({
  BlockDeviceMappings: [{ DeviceName, Ebs: { VolumeSize } }],
});

causeSuite('volume-smaller-than-snapshot', {
  finds: {
    'a small root volume, before any failure': {
      account: launching(sized(4)),
      note: { basis: 'confirmed', facts: { device: '/dev/xvda', neededSize: 8 } },
      check: (note) => expect(edits(note)).toEqual([['volumeSize', 8]]),
    },
    'the size from the message when the image cannot be read': {
      account: launching(sized(4), SAID, { Images: undefined }),
      note: { basis: 'message-only' },
      check: (note) => expect(edits(note)).toEqual([['volumeSize', 8]]),
    },
    'the pasted message under its error code': {
      message: `InvalidBlockDeviceMapping - ${SAID}`,
      note: { facts: { size: 4, neededSize: 8, snapshotId: 'snap-05a505a505a505a51' } },
    },
    'a message cut short': { message: 'Volume of size 4GB is smaller th' },
    'a message cut after the size': { message: 'InvalidBlockDeviceMapping - Volume of size 22GB' },
  },
  silent: {
    'a volume of the same size': { account: launching(sized(8), SAID) },
    'a small volume on another device': { account: launching(sized(4, '/dev/sdf')) },
    'a version that has launched with that size': {
      account: launching(sized(4), undefined, { AutoScalingGroups: [group({ Instances: instances(2) })] }),
    },
  },
});
