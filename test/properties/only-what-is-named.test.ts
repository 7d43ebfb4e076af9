// The printed commands are run on AWS's own JSON here, so the product's recheck is not its own judge.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lookAt } from '../support/cause-suite.js';
import { accounts } from './faulty-accounts.js';

/** Each setting's field in the API, and its attribute in Terraform. */
const NAMES = {
  instanceType: ['InstanceType', 'instance_type'],
  instanceTypes: ['Overrides', 'instance_type', 'weighted_capacity', 'launch_template_id', 'version'],
  templateVersion: ['Version', 'version'],
  updateDefaultVersion: ['update_default_version'],
  imageId: ['ImageId', 'image_id'],
  keyName: ['KeyName', 'key_name'],
  ebsOptimized: ['EbsOptimized', 'ebs_optimized'],
  securityGroups: ['SecurityGroupIds', 'vpc_security_group_ids'],
  httpTokens: ['HttpTokens', 'http_tokens'],
  metadataTags: ['InstanceMetadataTags', 'instance_metadata_tags'],
  volumeSize: ['VolumeSize', 'volume_size'],
  volumeKmsKey: ['KmsKeyId', 'kms_key_id'],
  deviceName: ['DeviceName', 'device_name'],
  subnets: ['VPCZoneIdentifier', 'vpc_zone_identifier'],
  placementGroup: ['PlacementGroup', 'placement_group', 'group_name'],
  placementStrategy: ['PlacementGroup', 'strategy'],
  spotMaxPrice: ['SpotMaxPrice', 'spot_max_price'],
  spotAllocationStrategy: ['SpotAllocationStrategy', 'spot_allocation_strategy'],
  spotInstancePools: ['SpotInstancePools', 'spot_instance_pools'],
  onDemandBase: ['OnDemandBaseCapacity', 'on_demand_base_capacity'],
  onDemandPercentage: ['OnDemandPercentageAboveBaseCapacity', 'on_demand_percentage_above_base_capacity'],
};

const weightedAccounts = fc.tuple(accounts, fc.boolean()).map(([account, weighted]) => {
  const copy = structuredClone(account);
  const overrides = copy.AutoScalingGroups[0].MixedInstancesPolicy?.LaunchTemplate.Overrides ?? [];
  if (weighted) for (const [i, override] of overrides.entries()) override.WeightedCapacity = String(i + 1);
  return copy;
});

function optionsOf(command) {
  const options = command.matchAll(/ --([\w-]+) ((?:'[^']*'|"[^"]*"|[^\s'"])+)/g);
  const unquoted = (word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2');
  return Object.fromEntries([...options].map(([, name, word]) => [name, unquoted(word)]));
}

function updated(group, command) {
  const { region: _region, 'auto-scaling-group-name': name, ...options } = optionsOf(command);
  expect(name).toBe(group.AutoScalingGroupName);
  const effects = {
    'vpc-zone-identifier': (value) => ({ VPCZoneIdentifier: value }),
    'placement-group': (value) => ({ PlacementGroup: value }),
    'launch-template': (json) => ({ LaunchTemplate: JSON.parse(json), MixedInstancesPolicy: undefined }),
    'mixed-instances-policy': (json) => ({ LaunchTemplate: undefined, MixedInstancesPolicy: JSON.parse(json) }),
  };
  return Object.assign({}, group, ...Object.entries(options).map(([option, value]) => effects[option](value)));
}

function fieldsOf({ LaunchTemplate, MixedInstancesPolicy: policy, ...rest }) {
  const main = policy?.LaunchTemplate.LaunchTemplateSpecification ?? LaunchTemplate;
  const overrides = (policy?.LaunchTemplate.Overrides ?? []).map(
    ({ LaunchTemplateSpecification: own, ...override }) => ({
      ...override,
      own,
    }),
  );
  return {
    ...rest,
    ...policy?.InstancesDistribution,
    LaunchTemplateId: main.LaunchTemplateId,
    Version: [main.Version, overrides.find(({ own }) => own)?.own.Version],
    Overrides: overrides.map(({ InstanceType, WeightedCapacity, own }) => ({
      type: InstanceType,
      weight: WeightedCapacity,
      template: own?.LaunchTemplateId,
    })),
  };
}

function checkCommands(text, group, named) {
  const commands = text.split('\n').filter((line) => line.startsWith('aws autoscaling update-auto-scaling-group'));
  const [before, after] = [fieldsOf(group), fieldsOf(commands.reduce(updated, group))];
  const allowed = [...named];
  if (text.includes('create-launch-template-version')) allowed.push('Version');
  // The last override that has a template of its own takes that template's version with it.
  if (before.Version[0] === after.Version[0] && after.Version[1] === undefined) after.Version = before.Version;
  const differs = (field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]);
  expect(
    Object.keys({ ...before, ...after }).filter((field) => differs(field) && !allowed.includes(field)),
    text,
  ).toEqual([]);

  const weighted = before.Overrides.some(({ weight }) => weight);
  for (const override of after.Overrides) {
    expect(override.weight !== undefined, text).toBe(weighted);
    const same = before.Overrides.filter(({ type }) => type === override.type);
    if (same.length > 0) expect(same, text).toContainEqual(override);
  }
  if (before.Overrides.length > 0) expect(after.Overrides, text).not.toEqual([]);
  for (const [, json] of text.matchAll(/--launch-template-data '([^']*)'/g)) {
    expect(named, text).toEqual(expect.arrayContaining(Object.keys(JSON.parse(json))));
  }
  return commands.length;
}

const namesOf = (changes) => changes.flatMap(({ setting }) => NAMES[setting]);

/** Each fix with changes. A command also carries the first fix of each note above it. */
function* editsOf({ notes }) {
  const above = [];
  for (const { fixes } of notes) {
    for (const fix of fixes) if (fix.changes.length > 0) yield [fix, namesOf([...above, ...fix.changes])];
    above.push(...(fixes[0]?.changes ?? []));
  }
}

it('changes only what a fix names, when its commands are run', async () => {
  let run = 0;
  const property = fc.asyncProperty(weightedAccounts, async (account) => {
    const { diagnosis } = await lookAt(account, { dialect: 'cli' });
    for (const [{ snippet, now = '' }, named] of editsOf(diagnosis)) {
      for (const text of [snippet, now]) run += checkCommands(text, account.AutoScalingGroups[0], named);
    }
  });
  await fc.assert(property, { seed: 20_260_513, numRuns: 150, endOnFailure: true });
  expect(run).toBeGreaterThan(100);
});

it('adds and removes only the attributes that a fix names, in Terraform', async () => {
  let seen = 0;
  const property = fc.asyncProperty(weightedAccounts, async (account) => {
    const { diagnosis } = await lookAt(account, { dialect: 'terraform' });
    for (const [{ snippet, changes }] of editsOf(diagnosis)) {
      const edited = [...snippet.matchAll(/^[+-].*?(\w+) = /gm)].map(([, name]) => name);
      expect(namesOf(changes), snippet).toEqual(expect.arrayContaining(edited));
      seen += edited.length;
    }
  });
  await fc.assert(property, { seed: 20_260_513, numRuns: 100, endOnFailure: true });
  expect(seen).toBeGreaterThan(100);
});
