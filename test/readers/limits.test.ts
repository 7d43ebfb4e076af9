import { describe, expect, test } from 'vitest';
import { cli, folderWith } from '../support/cli.js';
import { created, plan } from '../support/plan.js';
import { clustered, resource, stack } from '../support/templates.js';

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const subnets = (length) => times(length, (i) => `subnet-${i}`);
const run = (args, input) => cli([...args, '-'], { stdin: typeof input === 'string' ? input : JSON.stringify(input) });
const refusal = (message) => ({ exit: 2, stdout: '', stderr: expect.stringMatching(message) });

describe('a template', () => {
  const half = (i) => ({ 'Fn::FindInMap': ['Chain', 'Links', `L${i + 1}`] });
  const doubling = times(40, (i) => [`L${i}`, { 'Fn::Join': ['', [half(i), half(i), 'x'.repeat(4000)]] }]);
  const padded = { 'Fn::Split': ['', 'x'.repeat(4000)] };
  const loop = (name, length, body) => ({ [`Fn::ForEach::${name}`]: [name, times(length, (i) => `n${i}`), body] });
  const hook = resource('AutoScaling::LifecycleHook', { AutoScalingGroupName: { Ref: 'Farm' } });

  test.each([
    ['a long list', stack({ group: { VPCZoneIdentifier: subnets(501) } }), /Farm.Properties.VPCZoneIdentifier .* 500/],
    ['a long list in a text', stack({ group: { VPCZoneIdentifier: ','.repeat(500) } }), /VPCZoneIdentifier .* 500/],
    ['many hooks', stack({ resources: Object.fromEntries(times(501, (i) => [`H${i}`, hook])) }), /to Farm .* 500/],
    ['a long logical id', stack({ resources: { ['A'.repeat(1001)]: hook } }), /logical id .* 1000/],
    [
      'loops that make many groups',
      { Resources: loop('A', 51, loop('B', 100, { 'G&{A}&{B}': resource('AutoScaling::AutoScalingGroup') })) },
      /limit of 5000 groups/,
    ],
    [
      'mappings that double at each step',
      stack({
        group: { MinSize: half(-1) },
        Mappings: { Chain: { Links: { ...Object.fromEntries(doubling), L40: padded } } },
      }),
      /limit of 1000000 values/,
    ],
    ['deep nesting', `{"Resources":${'['.repeat(100_000)}`, /limit of 200 levels/],
    ['many YAML documents', `Resources: {}\n${'...\n---\n'.repeat(20_000)}`, /limit of 750000 YAML tokens/],
  ])('with %s is refused', async (_, template, message) => {
    expect(await run(['check'], template)).toMatchObject(refusal(message));
  });

  test('is judged with a list at the limit, and with a longer one that no group uses', async () => {
    const group = { VPCZoneIdentifier: subnets(500) };
    const template = clustered({ group, data: { InstanceType: 't3.micro' }, Metadata: subnets(501) });
    expect((await run(['check'], template)).stdout).toContain('placement-group-type-unsupported');
  });

  test('is held to the same size in cdk.out', async () => {
    const artifacts = { A: { type: 'aws:cloudformation:stack', properties: { templateFile: 'A.template.json' } } };
    const template = stack({ Description: 'x'.repeat(9 << 20) });
    const folder = folderWith({ 'manifest.json': { artifacts }, 'A.template.json': template });
    expect(await cli(['check', folder])).toMatchObject(refusal(/limit of 8 MiB/));
  });
});

describe('a plan', () => {
  const group = (i, values) => created(`aws_autoscaling_group.g${i}`, values);
  const sharing = times(400, (i) => group(i, { launch_template: [{ name: 'node' }] }));
  const template = created('aws_launch_template.node', { name: 'node', instance_type: 'x'.repeat(1 << 20) });

  test.each([
    ['a long list', plan([group(0, { vpc_zone_identifier: subnets(501) })]), /g0.vpc_zone_identifier .* 500/],
    ['many groups', plan(times(5001, (i) => group(i, {}))), /limit of 5000 groups/],
    ['groups that share much', plan([template, ...sharing]), /limit of 5000000 values/],
    ['many values', `{"format_version":"1.2","resource_changes":[${'0,'.repeat(6e6)}0]}`, /limit of 6000000 values/],
    ['deep nesting', `{"format_version":"1.2","variables":${'['.repeat(100_000)}`, /limit of 200 levels/],
  ])('with %s is refused', async (_, input, message) => {
    expect(await run(['check'], input)).toMatchObject(refusal(message));
  });
});

describe('a scenario', () => {
  const groups = (length) => ({ AutoScalingGroups: times(length, (i) => ({ AutoScalingGroupName: `g${i}` })) });
  const events = (length, type) => times(length, () => ({ 'detail-type': type }));

  test.each([
    ['many groups', groups(5001), /limit of 5000 groups/],
    ['many events', events(5001, 'EC2 Instance Launch Unsuccessful'), /limit of 5000 events/],
    ['many sweeps of many groups', [groups(100), ...events(51, 'Scheduled Event')], /limit of 5000 events/],
    [
      'many events for a huge group',
      [
        {
          AutoScalingGroups: [{ AutoScalingGroupName: 'g', Instances: times(2001, (i) => ({ InstanceId: `i-${i}` })) }],
        },
        ...events(5000, 'EC2 Instance Launch Unsuccessful'),
      ],
      /largest group's .* limit of 10000000/,
    ],
    ['deep nesting', '['.repeat(100_000), /limit of 200 levels/],
  ])('with %s is refused', async (_, scenario, message) => {
    expect(await run(['replay'], scenario)).toMatchObject(refusal(message));
  });

  test('counts the YAML tokens of all its files', async () => {
    const yaml = `Subnets: []${'\n'.repeat(400_000)}`;
    const folder = folderWith({ 'a.yaml': yaml, 'b.yaml': yaml });
    expect(await cli(['replay', folder])).toMatchObject(refusal(/b.yaml: .* limit of 750000 YAML tokens/));
  });

  test('counts the values of all its files', async () => {
    const folder = folderWith({ 'a.json': groups(10), 'b.json': `[${'0,'.repeat(1_999_990)}0]` });
    expect(await cli(['replay', folder])).toMatchObject(refusal(/limit of 2000000 values/));
  });
});
