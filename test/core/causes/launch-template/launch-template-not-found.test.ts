import { expect } from 'vitest';
import { group, instances, TEMPLATE, template } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf, upgraded } from './launch-cases.js';

const SAID = `The specified launch template, with template ID ${TEMPLATE.LaunchTemplateId}, does not exist.`;
const onlyFirst = { LaunchTemplateVersions: [template()] };

causeSuite('launch-template-not-found', {
  finds: {
    'a deleted version, with the one that runs': {
      account: upgraded({}, undefined, onlyFirst),
      note: { basis: 'confirmed', facts: { version: '2' } },
      check: (note) => expect(edits(note)).toEqual([['templateVersion', '1']]),
    },
    'a deleted template, with no version to go back to': {
      account: upgraded({}, SAID, {
        LaunchTemplateVersions: [],
        AutoScalingGroups: [group({ LaunchTemplate: { ...TEMPLATE, Version: '$Latest' }, Instances: instances(1) })],
      }),
      check: (note) => {
        expect(edits(note)).toEqual([]);
        expect(textOf(note)).toContain('get-launch-template-data');
      },
    },
    "the message inside Auto Scaling's own": {
      message: `You must use a valid fully-formed launch template. ${SAID}`,
      note: { facts: { launchTemplate: TEMPLATE.LaunchTemplateId } },
    },
    'a missing version, pasted': {
      message: 'Could not find the specified version 7 for the launch template',
      note: { facts: { version: '7' } },
    },
    'the shortest wording': { message: 'The specified launch template does not exist.' },
    'only the end of the message': {
      message: 'ID lt-07e707e707e707e71, does not exist.',
      note: { facts: { launchTemplate: 'lt-07e707e707e707e71' } },
    },
  },
  silent: {
    'prose about templates': { message: 'If the launch template does not exist, the script creates it.' },
    'templates that cannot be read': { account: { LaunchTemplateVersions: undefined } },
    'a template that is there': { account: launching({}, SAID) },
    'something else that a template lacks': {
      message: "You must use a valid fully-formed launch template. The key pair 'ops' does not exist",
    },
  },
});
