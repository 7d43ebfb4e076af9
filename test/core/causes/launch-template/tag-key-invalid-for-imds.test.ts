import { expect } from 'vitest';
import { group, tags } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching, textOf } from './launch-cases.js';

const SAID = "'cost centre' is not a valid tag key. Tag keys must match pattern ([0-9a-zA-Z]{1,255}).";
const metadata = (InstanceMetadataTags) => ({ MetadataOptions: { InstanceMetadataTags } });
const tagged = (key, fields) => ({
  AutoScalingGroups: [group({ Tags: tags({ [key]: 'x' }).map((tag) => ({ ...tag, ...fields })) })],
});

causeSuite('tag-key-invalid-for-imds', {
  finds: {
    'a Kubernetes tag, which cannot be renamed': {
      account: launching(metadata('enabled'), undefined, tagged('kubernetes.io/cluster/shop')),
      note: { basis: 'confirmed' },
      check: (note) => {
        expect(edits(note)).toEqual([['metadataTags', 'disabled']]);
        expect(note.fixes).toHaveLength(1);
      },
    },
    "the account's default": {
      account: launching({}, SAID, { ...tagged('cost centre'), AccountLevel: [{ InstanceMetadataTags: 'enabled' }] }),
      note: { basis: 'confirmed' },
      check: (note) => expect(textOf(note)).toMatch(/account's defaults.*"cost_centre"/s),
    },
    'the pasted message': { message: SAID, note: { facts: { tagKey: 'cost centre' } } },
  },
  silent: {
    "a metrics agent's complaint": { message: "statsd: label 'a b' is not a valid tag key" },
    'a tag that instances do not inherit': {
      account: launching(metadata('enabled'), undefined, tagged('a/b', { PropagateAtLaunch: false })),
    },
    'metadata tags that are off': { account: launching(metadata('disabled'), SAID, tagged('cost centre')) },
    'the punctuation that is allowed': {
      account: launching(metadata('enabled'), undefined, tagged('a+b-c=d.e,f_g:h@i')),
    },
  },
});
