import { expect } from 'vitest';
import { image } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf } from '../launch-template/launch-cases.js';

const ENA = "Enhanced networking with the Elastic Network Adapter (ENA) is required for the 't3.micro' instance type.";
const withImage = (fields) => ({ Images: [image(fields)] });

causeSuite('ami-type-incompatible', {
  finds: {
    'an image without ENA': {
      account: launching({ InstanceType: 't3.micro' }, ENA, withImage({ EnaSupport: false })),
      note: { basis: 'confirmed', facts: { reason: 'ENA' } },
    },
    'a UEFI image on a BIOS type, before any failure': {
      account: launching({ InstanceType: 't2.micro' }, undefined, withImage({ BootMode: 'uefi' })),
      check: (note) => expect(edits(note)).toEqual([['instanceType', 't3.micro']]),
    },
    'a paravirtual image': {
      account: launching({}, undefined, withImage({ VirtualizationType: 'paravirtual' })),
      note: { facts: { reason: 'virtualization' } },
    },
    'the message when the image does not state its ENA flag': {
      account: launching({ InstanceType: 't3.micro' }, ENA, withImage({ EnaSupport: undefined })),
      note: { basis: 'message-only' },
    },
    'a pasted UEFI error, with the hint about arm64': {
      message: 'The m4.large instance type does not support an AMI with a boot mode of UEFI',
      note: { facts: { instanceType: 'm4.large' } },
      check: (note) => expect(textOf(note)).toContain('arm64'),
    },
    "a seller's limit on types": {
      message: 'The instance configuration for this AWS Marketplace product is not supported.',
      check: (note) => expect(note.headline).toContain('Marketplace'),
    },
    'an hvm image on an old type': {
      message:
        "Non-Windows instances with a virtualization type of 'hvm' are currently not supported for this instance type.",
      note: { headline: 'the instance type cannot run an image whose virtualization is hvm' },
    },
    "a type that the image's owner rules out": {
      message: 'This AMI does not support the specified instance type.',
      note: { headline: 'the image does not allow this instance type' },
    },
    'an instance-store image': {
      message: "AMIs with an instance-store root device are not supported for the instance type 't2.micro'.",
      note: { headline: 't2.micro cannot start from an instance store' },
    },
    'a type that the licence rules out': {
      message:
        "UnsupportedOperation: Microsoft SQL Server Enterprise Edition is not supported for the instance type 't3.micro'.",
      note: { headline: "the image's SQL Server license does not allow t3.micro" },
    },
  },
  silent: {
    'SQL Server refused by a database tool': { message: 'SQL Server 2012 is not supported for this operation.' },
    'uefi-preferred on a BIOS type': { account: launching({ InstanceType: 't2.micro' }) },
    'an arm64 image, which is another fault': {
      account: launching(
        { InstanceType: 't2.micro' },
        undefined,
        withImage({ Architecture: 'arm64', BootMode: 'uefi' }),
      ),
    },
    'a failure from before the image had ENA': { account: launching({ InstanceType: 't3.micro' }, ENA) },
    "a hypervisor's complaint": { message: 'This virtual machine does not support UEFI boot mode' },
  },
});
