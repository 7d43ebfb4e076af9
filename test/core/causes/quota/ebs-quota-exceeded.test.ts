import { expect } from 'vitest';
import { failed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { advice, failing, pasted, quota } from '../capacity/fixtures.js';

const MESSAGE = 'VolumeLimitExceeded: You have exceeded your maximum gp3 storage limit of 50 TiB in this region.';
const AT_BOOT =
  'Instance became unhealthy while waiting for instance to be in InService state. Termination Reason: Client.VolumeLimitExceeded: Volume limit exceeded';
const data = { BlockDeviceMappings: [{ DeviceName: '/dev/xvda', Ebs: { VolumeType: 'st1', VolumeSize: 8192 } }] };

causeSuite('ebs-quota-exceeded', {
  finds: {
    'the type and limit in the message': {
      message: MESSAGE,
      check: (note) => expect(advice(note)).toContain('--service-code ebs --quota-code L-7A658B76 --desired-value 60'),
    },
    "the template's type and size when the message has neither": {
      account: failing(AT_BOOT, { data, ...quota('L-82ACEF56', 50) }),
      note: { facts: { volumeType: 'st1', quota: 50 } },
      check: (note) => expect(advice(note)).toContain('--quota-code L-82ACEF56 --desired-value 74'),
    },
    'a quota of IOPS': {
      message: 'MaxIOPSLimitExceeded: You have exceeded your maximum io2 IOPS limit of 100000 IOPS in this region.',
      note: { facts: { quotaCode: 'L-8D977E7E', quota: 100000 } },
    },
    ...pasted('Client.VolumeLimitExceeded'),
    'the storage limit without its code': { message: "You've reached the limit on your Amazon EBS volume storage." },
  },
  silent: {
    'the limit on modifications': {
      message: "You've reached the limit on your Amazon EBS volume modification storage in this Region.",
    },
    'a quota that was raised since': {
      account: failing(undefined, { Activities: [failed(MESSAGE, -1200)], ...quota('L-7A658B76', 80) }),
    },
    ...pasted(
      'You have exceeded your maximum artifact storage limit.',
      'Warning FailedScheduling: node volume limit exceeded',
    ),
  },
});
