import { expect } from 'vitest';
import { group, IMAGE, image, instances, mixed } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, upgraded } from '../launch-template/launch-cases.js';

const ARM = { Images: [image({ Architecture: 'arm64', BootMode: 'uefi' })] };
const SAID =
  "The architecture 'arm64' of the specified instance type does not match the architecture 'x86_64' of the specified AMI.";
const causes = (diagnosis) => diagnosis.notes.map(({ cause }) => cause);

causeSuite('architecture-mismatch', {
  finds: {
    'the fault behind the catch-all message': {
      account: launching({ InstanceType: 'm6g.large' }, 'The requested configuration is currently not supported.'),
      note: { basis: 'confirmed', facts: { imageId: IMAGE, imageArchitecture: 'x86_64' } },
      mail: 'at-once',
      check: (note, diagnosis) => {
        expect(causes(diagnosis)).toEqual(['architecture-mismatch']);
        expect(edits(note)).toEqual([['instanceType', 'm5a.large']]);
      },
    },
    'the fault behind a UEFI error, as one note': {
      account: launching(
        { InstanceType: 't2.micro' },
        'The t2.micro instance type does not support an AMI with a boot mode of UEFI.',
        ARM,
      ),
      check: (_note, diagnosis) => expect(causes(diagnosis)).toEqual(['architecture-mismatch']),
    },
    'one Graviton type in a mixed policy, as advice': {
      account: { AutoScalingGroups: [group({ ...mixed(['m5.large', 'm6g.large']), Instances: instances(2) })] },
      note: { severity: 'warning' },
      mail: 'advice',
      check: (note) => expect(edits(note)[0]).toEqual(['instanceTypes', ['m5.large']]),
    },
    'the way back to the version that runs': {
      account: upgraded({ InstanceType: 'm6g.large' }, SAID),
      check: (note) => expect(edits(note)[0]).toEqual(['templateVersion', '1']),
    },
    'a type from the message when the image cannot be read': {
      account: launching({ InstanceType: 'm6g.large' }, SAID, { Images: undefined }),
      note: { basis: 'message-only' },
      check: (note) => expect(edits(note)).toEqual([['instanceType', 'm5a.large']]),
    },
    'the older wording, pasted': {
      message: `The requested instance type's architecture (x86_64) does not match the architecture in the manifest for ${IMAGE} (arm64).`,
      note: { facts: { imageId: IMAGE, imageArchitecture: 'arm64', typeArchitecture: 'x86_64' } },
    },
    'a message cut short': { message: "The architecture 'x86_64' of the specified instance type does not ma" },
    'only the end of the message': {
      message: 'the architecture in the manifest for ami-0c0ffee0c0ffee001 (arm64).',
      note: { facts: { imageArchitecture: 'arm64' } },
    },
  },
  silent: {
    'a Graviton type with an arm64 image': { account: launching({ InstanceType: 'm6g.large' }, SAID, ARM) },
    'an image that cannot be read, with no failure': {
      account: launching({ InstanceType: 'm6g.large' }, undefined, { Images: undefined }),
    },
    'a type that the catalogue lacks': { account: launching({ InstanceType: 'm99g.large' }) },
    "Docker's platform warning": {
      message:
        "The requested image's platform (linux/amd64) does not match the detected host platform (linux/arm64/v8)",
    },
  },
});
