import { expect } from 'vitest';
import { OFFERED, offerings, ZONE_A } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf } from './launch-cases.js';

const SAID =
  'The requested configuration is currently not supported. Please check the documentation for supported configurations.';
const noT2 = { InstanceTypeOfferings: offerings(OFFERED.filter((type) => type !== 't2.micro')) };

causeSuite('unsupported-configuration', {
  finds: {
    'a type that no zone offers, as one note': {
      account: launching({ InstanceType: 't2.micro' }, SAID, noT2),
      note: { basis: 'confirmed' },
      check: (note, { notes }) => {
        expect(notes).toHaveLength(1);
        expect(edits(note)).toEqual([['instanceType', 't3.micro']]);
      },
    },
    'EBS optimization on t2, before any failure': {
      account: launching({ InstanceType: 't2.micro', EbsOptimized: true }),
      check: (note) => expect(edits(note)[0]).toEqual(['ebsOptimized', false]),
    },
    'every likely cause in a pasted message': {
      message: SAID,
      check: (note) => expect(textOf(note)).toMatch(/architecture.*Region.*EBS optimization.*tenancy/s),
    },
    'only the causes that the facts leave': {
      account: launching({ Placement: { Tenancy: 'dedicated' } }, SAID),
      note: { basis: 'message-only' },
      check: (note) => {
        expect(textOf(note)).not.toMatch(/architecture|EBS|does not offer/);
        expect(edits(note)).toEqual([['tenancy', null]]);
      },
    },
    'the message about EBS optimization': {
      message: 'EBS-optimized instances are not supported for your requested configuration.',
      check: (note) => expect(edits(note)).toEqual([['ebsOptimized', false]]),
    },
    "its words inside Auto Scaling's refusal of a template": {
      message:
        'You must use a valid fully-formed launch template. The requested configuration is currently not supported.',
    },
  },
  silent: {
    "a compiler's warning": { message: 'warning: the requested configuration is not supported by this compiler' },
    'a type that only some zones lack': { account: { InstanceTypeOfferings: offerings(OFFERED, [ZONE_A]) } },
    'offerings that cannot be read': { account: { InstanceTypeOfferings: undefined } },
    'EBS optimization on a type that has it': { account: launching({ EbsOptimized: true }) },
    'the message when the architecture explains it': { account: launching({ InstanceType: 'm6g.large' }, SAID) },
  },
});
