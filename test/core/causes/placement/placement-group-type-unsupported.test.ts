import { expect } from 'vitest';
import {
  at,
  failed,
  group,
  image,
  instances,
  mixed,
  OFFERED,
  ONE_ZONE,
  offerings,
  template,
} from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

const MESSAGE = "Placement groups may not be used with instances of type 't2.micro'. Launching EC2 instance failed.";

const account = ({ strategy = 'cluster', type = 't2.micro', fields = {}, ...keys } = {}) => ({
  AutoScalingGroups: [group({ ...ONE_ZONE, PlacementGroup: 'near', ...fields })],
  LaunchTemplateVersions: [template({ InstanceType: type })],
  PlacementGroups: [{ GroupName: 'near', GroupId: 'pg-0123456789abcdef0', Strategy: strategy }],
  Activities: [failed(MESSAGE)],
  ...keys,
});

const edits = (note) => note.fixes.map((fix) => fix.changes.map(({ setting, to, of }) => [setting, to, of]));
const requirements = mixed([{ InstanceRequirements: { VCpuCount: { Min: 1 }, MemoryMiB: { Min: 1024 } } }]);
const matching = (...types) => types.map((InstanceType) => ({ InstanceType }));

causeSuite('placement-group-type-unsupported', {
  finds: {
    't2.micro in a cluster group, with the free fix first': {
      account: account(),
      note: {
        basis: 'confirmed',
        severity: 'error',
        awsSaid: MESSAGE,
        facts: { instanceType: 't2.micro', placementGroup: 'near' },
      },
      mail: 'at-once',
      check: (note) => {
        expect(edits(note)).toEqual([[['placementGroup', null, undefined]], [['instanceType', 'c5a.large', 'shop']]]);
        expect(note.fixes[1].checked).toEqual(['placement', 'architecture', 'boot mode', 'ENA', 'zones']);
      },
    },
    'a substitute that the zone offers': {
      account: account({ InstanceTypeOfferings: offerings(OFFERED.filter((type) => type !== 'c5a.large')) }),
      check: (note) => expect(note.fixes[1].changes[0].to).toBe('m5a.large'),
    },
    'no substitute when all of them need ENA and the image has none': {
      account: account({ Images: [image({ EnaSupport: false })] }),
      check: (note) => expect(edits(note)).toEqual([[['placementGroup', null, undefined]]]),
    },
    'a placement group that the template names by id': {
      account: account({
        fields: { PlacementGroup: undefined },
        LaunchTemplateVersions: [
          template({ InstanceType: 't2.micro', Placement: { GroupId: 'pg-0123456789abcdef0' } }),
        ],
      }),
      check: (note) => expect(edits(note)[0]).toEqual([['placementGroup', null, 'shop']]),
    },
    'one bad type of several, as a warning at capacity': {
      account: account({ fields: { ...mixed(['m5.large', 't2.micro']), Instances: instances(2) } }),
      note: { severity: 'warning' },
      check: (note) => expect(edits(note)[0]).toEqual([['instanceTypes', ['m5.large'], 'shop']]),
    },
    'requirements that only burstable types meet': {
      account: account({
        fields: requirements,
        Activities: [],
        MatchingInstanceTypes: matching('t2.micro', 't3.micro'),
      }),
      note: { facts: { instanceTypes: ['t2.micro', 't3.micro'] } },
    },
    'the fault before any launch has failed, as advice': {
      account: account({ fields: { Instances: instances(2) }, Activities: [] }),
      mail: 'advice',
    },
    'the message alone when the placement group cannot be read': {
      account: account({ PlacementGroups: undefined }),
      note: { basis: 'message-only', facts: { placementGroup: 'near' } },
    },
    'the newer wording, pasted': {
      message: 'Cluster placement groups are not supported by the ‘t3.large’ instance type. Specify a supported',
      note: { basis: 'message-only', facts: { instanceType: 't3.large' } },
      check: (note) => expect(note.fixes[1].changes[0].to).toBe('m5a.large'),
    },
    'only the advice at its end': {
      message: 'Specify a supported instance type or change the placement group strategy, and try again.',
    },
  },
  silent: {
    'a burstable type in a spread group': { account: account({ strategy: 'spread' }) },
    'a strategy that DescribeInstanceTypes never lists': {
      account: account({ strategy: 'precision-time', Activities: [] }),
    },
    'a type that the catalogue lacks': { account: account({ type: 'z99.large', Activities: [] }) },
    'requirements that another type meets': {
      account: account({
        fields: requirements,
        Activities: [],
        MatchingInstanceTypes: matching('t2.micro', 'c5.large'),
      }),
    },
    'a failure from before the placement group was removed': {
      account: account({ fields: { PlacementGroup: undefined } }),
    },
    'a failure of a type that the group no longer uses': { account: account({ type: 'c5.large' }) },
    "a failure older than today's template version": {
      account: account({
        PlacementGroups: undefined,
        LaunchTemplateVersions: [template({ InstanceType: 't2.micro' }, { CreateTime: at(-10) })],
      }),
    },
  },
});
