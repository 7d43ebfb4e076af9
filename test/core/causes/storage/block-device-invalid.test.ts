import { expect } from 'vitest';
import { TEMPLATE } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching } from '../launch-template/launch-cases.js';

const mapped = (...names) => ({
  BlockDeviceMappings: names.map((DeviceName) => ({ DeviceName, Ebs: { VolumeSize: 20 } })),
});

causeSuite('block-device-invalid', {
  finds: {
    'a bad name, with a free one in its place': {
      account: launching(mapped('/dev/xvdf', 'data'), 'Invalid device name data.'),
      note: { basis: 'confirmed', facts: { device: 'data' } },
      check: (note) => expect(edits(note)).toEqual([['deviceName', '/dev/sdg']]),
    },
    "a root volume under another image's name": {
      account: launching(mapped('/dev/sda'), 'Invalid device name /dev/sda.'),
      check: (note) => expect(edits(note)).toEqual([['deviceName', '/dev/xvda']]),
    },
    'a device that is mapped twice': {
      account: launching(
        mapped('/dev/sdf', '/dev/sdf'),
        "The device 'sdf' is used in more than one block-device mapping.",
      ),
      check: (note) => expect(edits(note)).toEqual([['deviceName', '/dev/sdg']]),
    },
    'a bad virtual name': {
      message: "Value (tmp) for parameter virtualName is invalid. Expected format: 'ephemeralNUMBER'.",
      note: { facts: { virtualName: 'tmp' } },
    },
    'IOPS on a type that takes none': {
      message: 'The parameter iops is not supported for gp2 volumes.',
      check: (note) => expect(note.headline).toContain('IOPS'),
    },
    'the code alone': {
      account: launching({}, 'InvalidBlockDeviceMapping - Something new.'),
      check: (note) => expect(note.fixes[0].snippet).toContain(TEMPLATE.LaunchTemplateId),
    },
    'a volume with no size and no snapshot': {
      message: 'Either snapshot ID or volume size must be provided for: /dev/sdb',
      note: { headline: 'a new volume has neither a size nor a snapshot' },
    },
    "any name inside Auto Scaling's refusal of a template": {
      message:
        'You must use a valid fully-formed launch template. Invalid device name uploads (Service: AmazonAutoScaling',
      note: { facts: { device: 'uploads' } },
    },
    'a root volume that cannot boot': {
      message: 'BootForVolumeTypeUnsupported: The specified volume type cannot be used as a boot volume.',
      note: { headline: 'the root volume has a type that cannot boot' },
    },
    'a volume type that the zone lacks': {
      message:
        'VolumeTypeNotAvailableInZone: The specified Availability Zone does not support Provisioned IOPS SSD volumes.',
      note: { headline: "a volume's type is not offered in the zone" },
    },
    'encryption on an old type': {
      message: 'Encrypted Amazon EBS volumes may only be attached to instances that support Amazon EBS encryption.',
      note: { headline: 'the instance type cannot use encrypted volumes' },
    },
    'an unknown volume type': { message: 'UnknownVolumeType: The specified volume type is unsupported.' },
    'too many IOPS for one volume': {
      message: 'VolumeIOPSLimit: The maximum IOPS limit for the volume has been reached.',
    },
  },
  silent: {
    'a volume made outside a launch': {
      message:
        'An error occurred (VolumeTypeNotAvailableInZone) when calling the CreateVolume operation: The specified Availability Zone does not support Provisioned IOPS SSD volumes.',
    },
    'a name that is no longer mapped': { account: launching(mapped('/dev/sdf'), 'Invalid device name data.') },
    'a volume that is too small': { message: 'InvalidBlockDeviceMapping: Volume of size 4GB is smaller than snapshot' },
    'a snapshot that another call missed': {
      message: 'An error occurred (InvalidSnapshot.NotFound) when calling the DeleteSnapshot operation',
    },
    "a GPU library's error": { message: 'ValueError: Invalid device name cuda:7' },
    "another tool's device name": { message: 'ip: invalid device name eth9 in the route' },
  },
});
