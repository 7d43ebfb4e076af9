import { describe, expect, it } from 'vitest';
import {
  at,
  failed,
  group,
  IMAGE,
  image,
  instances,
  launched,
  mixed,
  refresh,
  TEMPLATE,
  tags,
  template,
  USER_DATA,
} from '../support/account.js';
import { lookAt } from '../support/cause-suite.js';

const versions = [
  template({ InstanceType: 'm5.large' }, { DefaultVersion: false }),
  template({ InstanceType: 'm5a.large' }, { VersionNumber: 2 }),
  template({ InstanceType: 'm6i.large' }, { VersionNumber: 3, DefaultVersion: false }),
];
const gathered = async (fields, keys = {}) =>
  (await lookAt({ AutoScalingGroups: [group(fields)], LaunchTemplateVersions: versions, ...keys })).snapshot;
const typeOf = ({ launch }) => launch.sources[0].settings.value.instanceType;

describe('the launch source', () => {
  it.each([
    ['1', 'm5.large'],
    ['$Default', 'm5a.large'],
    [undefined, 'm5a.large'],
    ['$Latest', 'm6i.large'],
  ])('at version %s launches %s', async (Version, type) => {
    expect(typeOf(await gathered({ LaunchTemplate: { ...TEMPLATE, Version } }))).toBe(type);
  });

  it('can be a launch configuration, whose empty strings mean "not set"', async () => {
    const LaunchConfigurations = [
      { LaunchConfigurationName: 'old', ImageId: IMAGE, InstanceType: 't2.micro', KeyName: '', UserData: USER_DATA },
    ];
    const snapshot = await gathered(
      { LaunchTemplate: undefined, LaunchConfigurationName: 'old' },
      { LaunchConfigurations },
    );
    expect([typeOf(snapshot), snapshot.keyPairs]).toEqual(['t2.micro', {}]);
    expect(JSON.stringify(snapshot)).not.toContain(USER_DATA);
  });

  it('is one for each template and image that the overrides use', async () => {
    const other = { InstanceType: 'm6g.large', LaunchTemplateSpecification: { ...TEMPLATE, Version: '3' } };
    const { launch } = await gathered(
      mixed(['m5.large', other, 'c5.large', { InstanceType: 't4g.large', ImageId: 'ami-0a0a0a0a' }]),
    );
    expect(
      launch.sources.map(({ key, ref, overrideTypes, overrideImage }) => [
        key,
        ref.version,
        overrideTypes,
        overrideImage,
      ]),
    ).toEqual([
      ['shop', '1', ['m5.large', 'c5.large'], undefined],
      ['shop (2)', '3', ['m6g.large'], undefined],
      ['shop (3)', '1', ['t4g.large'], 'ami-0a0a0a0a'],
    ]);
  });

  it.each([
    ['a running refresh', {}, [], 'm6i.large'],
    [
      'a refresh that has just failed with its launches',
      { Status: 'Failed', EndTime: at(-10) },
      [failed('No.', -60)],
      'm6i.large',
    ],
    ['a refresh that an alarm failed', { Status: 'Failed', EndTime: at(-10) }, [], 'm5.large'],
    [
      'a failed refresh, when launches have failed since',
      { Status: 'Failed', EndTime: at(-40) },
      [failed('No.', -5), failed('No.', -60)],
      'm5.large',
    ],
    [
      'a refresh that is rolling back',
      { Status: 'RollbackInProgress', RollbackDetails: { RollbackStartTime: at(-10) } },
      [],
      'm5.large',
    ],
  ])('with the desired configuration of %s', async (_name, fields, Activities, type) => {
    const InstanceRefreshes = [
      refresh({ DesiredConfiguration: { LaunchTemplate: { ...TEMPLATE, Version: '3' } }, ...fields }),
    ];
    expect(typeOf(await gathered({}, { InstanceRefreshes, Activities }))).toBe(type);
  });
});

describe('a fact', () => {
  it('is absent when its list was read without it, and unreadable when it was not', async () => {
    expect((await gathered({}, { Images: [] })).images).toEqual({ [IMAGE]: { state: 'absent' } });
    const denied = await gathered({}, { Images: undefined });
    expect(denied.images[IMAGE].state).toBe('unreadable');
    expect(denied.notChecked).toEqual(['the image (ec2:DescribeImages: not in the scenario)']);
  });

  it('about an image behind an SSM alias is said to be unchecked', async () => {
    const snapshot = await gathered({}, { LaunchTemplateVersions: [template({ ImageId: 'resolve:ssm:/golden' })] });
    expect([snapshot.images, snapshot.notChecked]).toEqual([{}, ['the image (an SSM parameter names it)']]);
  });

  it("takes an image's boot mode from its architecture when it names none", async () => {
    const { images } = await gathered({}, { Images: [image({ BootMode: undefined, Architecture: 'arm64' })] });
    expect(images[IMAGE].value.bootMode).toBe('uefi');
  });

  it('is not read for a healthy group unless a cause needs it', async () => {
    const { offerings, kmsKeys, quotas, targetHealth } = await gathered({ Instances: instances(2) });
    expect([offerings, kmsKeys, quotas, targetHealth]).toEqual([{}, {}, {}, {}]);
  });
});

it('sorts activities by their start, and takes the whole message from the description', async () => {
  const running = launched(-900, 0, { StatusCode: 'MidLifecycleAction', EndTime: undefined });
  const { activities } = await gathered(
    {},
    { Activities: [running, failed('The whole message.', -5, { StatusMessage: 'The whole' })] },
  );
  expect(activities.value.map(({ message, status }) => message ?? status)).toEqual([
    'The whole message.',
    'MidLifecycleAction',
  ]);
});

it.each([
  [{ 'asg-guardrail:dialect': 'CDK', 'aws:cloudformation:stack-name': 's' }, 'cdk'],
  [{ 'asg-guardrail:dialect': 'pulumi', 'aws:cloudformation:stack-name': 's' }, 'cloudformation'],
  [{}, 'terraform'],
])('with the tags %o, spells fixes as %s', async (pairs, dialect) => {
  expect((await gathered({ Tags: tags(pairs) })).dialect).toBe(dialect);
});
