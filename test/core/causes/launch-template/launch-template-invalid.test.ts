import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, upgraded } from './launch-cases.js';

const BAD_TYPE = "Invalid value 'm5.lrage' for InstanceType.";

causeSuite('launch-template-invalid', {
  finds: {
    'user data that is too large': {
      account: upgraded({}, 'User data is limited to 16384 bytes.'),
      check: (note) => {
        expect(note.headline).toContain('16 KB');
        expect(edits(note)).toEqual([['templateVersion', '1']]);
      },
    },
    'hibernation on a root volume that is not encrypted': {
      account: launching(
        { HibernationOptions: { Configured: true } },
        'For hibernation, the root device volume must be encrypted.',
      ),
      check: (note) => expect(edits(note)).toEqual([['hibernation', false]]),
    },
    'any other parameter, with both versions to compare': {
      account: upgraded({}, 'Value (9) for parameter coreCount is invalid.'),
      note: { facts: { parameter: 'coreCount' } },
      check: (note) => expect(note.fixes[0].snippet).toContain('--versions 1 2'),
    },
    'a misspelled type, pasted': { message: BAD_TYPE, note: { facts: { instanceType: 'm5.lrage' } } },
    'Spot under a mixed instances policy': {
      message: 'You cannot use a launch template that is set to request Spot Instances (InstanceMarketOptions) when',
    },
    'any bad parameter of RunInstances': {
      message:
        'An error occurred (InvalidParameterCombination) when calling the RunInstances operation: Enclaves do not go with this setting.',
    },
    'any bad parameter of a fleet': {
      message: 'Could not launch Spot Instances. InvalidParameterCombination - Enclaves do not go with this setting.',
    },
    'the type that refuses CPU options': {
      message: 'The hpc6a.48xlarge instance type does not support specifying CpuOptions.',
      note: { facts: { instanceType: 'hpc6a.48xlarge' } },
    },
    'an ED25519 key on Windows': {
      message: 'ED25519 key pairs are not supported with Windows AMIs.',
      note: { headline: 'a Windows image cannot use an ED25519 key pair' },
    },
    'CPU credits on a fixed type': {
      message: 'The m4.large instance type does not support T2 Unlimited.',
      note: { headline: 'CPU credits are set for a type that is not burstable' },
    },
    'a version that is no version': {
      message: "Invalid launch template version: either '$Default', '$Latest', or a numeric version are allowed.",
      note: { headline: "the group's launch template version is not valid" },
    },
    'a shutdown behavior': {
      message: 'The attribute instanceInitiatedShutdownBehavior can only be used for EBS-backed images.',
      note: { headline: 'an instance-store image cannot have a shutdown behavior' },
    },
    'a host in a placement group': {
      message: "You cannot launch an instance with a tenancy of 'host' into a placement group.",
      note: { headline: 'an instance on a Dedicated Host cannot join a placement group' },
    },
    'affinity without a host': {
      message: "The parameter affinity cannot be used without specifying a tenancy of 'host'",
      note: { headline: 'host affinity is set without host tenancy' },
    },
    'a reserved address': {
      message: "Address 10.0.0.2 is in subnet's reserved address range",
      note: { headline: 'the launch template sets a private address that cannot be used' },
    },
    'a repeated device index': {
      message: 'Each network interface requires a unique device index.',
      note: { headline: 'two network interfaces have the same device index' },
    },
    'IPv6 in a subnet without it': {
      message: 'The subnet subnet-0aaaa1111aaaa1111 does not contain any IPv6 CIDR block ranges.',
      note: { headline: 'the launch asks for an IPv6 address in a subnet that has none' },
    },
    'a wrong market type': {
      message: 'The market type (purchasing) option is not valid.',
      note: { headline: 'the market type does not fit the launch' },
    },
    'a bad name': {
      message: 'The specified launch template name is invalid.',
      note: { headline: "the launch template's name is not valid" },
    },
    'a network interface that is gone': {
      message: "The networkInterface ID 'eni-0c0ffee0' does not exist. Launching EC2 instance failed.",
      note: { headline: 'the launch names a network interface that does not exist' },
    },
  },
  silent: {
    'a network interface that is gone, outside a launch': {
      message:
        "An error occurred (InvalidNetworkInterfaceID.NotFound) when calling the DeleteNetworkInterface operation: The networkInterface ID 'eni-0c0ffee0' does not exist",
    },
    'a misspelled type that inspection already reports': { account: launching({ InstanceType: 'm5.lrage' }, BAD_TYPE) },
    'a better reason inside the wrapper': {
      message: "You must use a valid fully-formed launch template. The key pair 'ops' does not exist",
    },
    "another service's parameter": { message: 'InvalidParameterValue: Value (x) for parameter QueueName is invalid.' },
    "the opening words of the Free plan's refusal": {
      message: 'Could not launch On-Demand Instances. InvalidParameterCombination - The specified instance type is',
    },
    "a database's bad parameter": {
      message: 'operation error RDS: CreateDBInstance, api error InvalidParameterCombination: Cannot find version 15.4',
    },
  },
});
