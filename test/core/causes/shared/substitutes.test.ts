import { describe, expect, it } from 'vitest';
import { substitutes } from '../../../../core/causes/shared/substitutes.js';
import { diagnose } from '../../../../core/diagnosis/diagnose.js';
import { catalogueType } from '../../../../core/model/instance-catalogue.js';
import { emptySnapshot } from '../../../../core/model/snapshot.js';
import { failed, image, NOW, offerings, template, ZONE_C } from '../../../support/account.js';
import { lookAt } from '../../../support/cause-suite.js';
import { plan, read as readPlan, unchanged } from '../../../support/plan.js';
import { priceList } from '../../../support/prices.js';
import { SHORTAGE } from '../../../support/stack.js';
import { clustered, read } from '../../../support/templates.js';

const namesFor = (type) => substitutes(emptySnapshot('text', {}, 'terraform'), type).types.map(({ name }) => name);
const familiesFor = (type) => [...new Set(namesFor(type).map((name) => name.split('.')[0]))].sort();

/** The fixes of a group whose type is missing from its zones, which offer only `offered`. */
async function fixesWhenOnly(InstanceType, offered, keys = {}) {
  const { diagnosis } = await lookAt({
    LaunchTemplateVersions: [template({ InstanceType })],
    InstanceTypeOfferings: [...offerings(offered), ...offerings([InstanceType], [ZONE_C])],
    ...keys,
  });
  return diagnosis.notes[0].fixes;
}

const swapIn = (fixes) => fixes.find(({ changes }) => changes[0]?.setting === 'instanceType');

describe('a substitute', () => {
  it.each([
    ['g4dn.xlarge', ['g4dn', 'g5', 'g6', 'g6e', 'g7e']],
    ['g5.xlarge', ['g5', 'g6', 'g6e', 'g7e']],
    ['g4ad.xlarge', ['g4ad']],
    ['inf1.xlarge', ['inf1']],
    ['dl1.24xlarge', []],
  ])("for %s has the same maker's chips, and no less memory on them", (type, families) => {
    expect(familiesFor(type)).toEqual(expect.toSatisfy((found) => found.every((one) => families.includes(one))));
    expect(familiesFor(type)).toEqual(expect.arrayContaining(families.slice(0, 3)));
  });

  it.each(['m5.large', 'c5.9xlarge', 'r5.2xlarge', 'i3.large', 'g5.xlarge'])('for %s is of a fair size', (name) => {
    const [original, found] = [catalogueType(name), namesFor(name).map(catalogueType)];
    expect(found).not.toEqual([]);
    expect(Math.max(...found.map(({ vcpus }) => vcpus / original.vcpus))).toBeLessThanOrEqual(2);
    expect(Math.max(...found.map(({ memoryMiB }) => memoryMiB / original.memoryMiB))).toBeLessThan(4.5);
  });

  it('for a storage type keeps its disk, however old it is', () => {
    const disks = namesFor('d2.xlarge').map((name) => catalogueType(name).localDiskGB);
    expect(Math.min(...disks)).toBeGreaterThanOrEqual(catalogueType('d2.xlarge').localDiskGB);
    expect(disks).not.toEqual([]);
  });

  it.each(['c5n.9xlarge', 'c6gn.large', 'hpc6a.48xlarge'])('for %s has a fast network too', (name) => {
    expect(familiesFor(name)).not.toEqual([]);
    expect(familiesFor(name).filter((family) => !/^hpc|\d.*n/.test(family))).toEqual([]);
  });

  it.each([
    ['t3.medium', { 't2.medium': 0.04, 'c5.large': 0.08 }, 'c5.large'],
    ['t3.medium', { 't2.medium': 0.04 }, 't2.medium'],
    ['m7i.large', { 'm5a.large': 0.08, 'm6a.large': 0.09 }, 'm6a.large'],
    ['m7i.large', { 'm5a.large': 0.08 }, 'm5a.large'],
  ])('for %s is far older only as a last resort, among %o', async (type, prices, chosen) => {
    const fixes = await fixesWhenOnly(type, Object.keys(prices), { PriceList: priceList({ ...prices, [type]: 0.1 }) });
    expect(swapIn(fixes).changes[0].to).toBe(chosen);
  });

  it('for a tiny type can be the smallest of a family', () => {
    expect(namesFor('t3.nano')).toContain('m5.large');
  });

  it('is not burstable while a fixed type fits, whatever the prices', async () => {
    const PriceList = priceList({ 'm5.large': 0.1, 't3.large': 0.01, 'r5.large': 0.2 });
    const fix = swapIn(await fixesWhenOnly('m5.large', ['t3.large', 'r5.large'], { PriceList }));
    expect(fix.changes[0].to).toBe('r5.large');
  });

  it('comes with a word on credits when only it is burstable', async () => {
    expect(swapIn(await fixesWhenOnly('m5.large', ['t3.large'])).summary).toMatch(/t3.large is burstable: .* credits/);
    expect(swapIn(await fixesWhenOnly('t2.large', ['t3.large'])).summary).not.toMatch(/credits/);
  });

  it('is never many times the size: the last fix says that none is fair', async () => {
    const fixes = await fixesWhenOnly('d3.xlarge', ['d3.xlarge', 'c8gd.48xlarge'], {
      Images: [image({ Architecture: 'arm64', BootMode: 'uefi' })],
    });
    expect(JSON.stringify(fixes)).not.toContain('48xlarge');
    expect(fixes.length).toBeGreaterThan(1);
    expect(fixes.at(-1).summary).toMatch(/^No type is a fair substitute for d3.xlarge\./);
  });
});

describe.each([
  [{ CpuOptions: { CoreCount: 1, ThreadsPerCore: 1 } }, ['CPU options']],
  [{ EnclaveOptions: { Enabled: true } }, ['Nitro Enclaves']],
  [{ EnclaveOptions: { Enabled: false } }, []],
  [{}, []],
])('a template with %j', (data, unchecked) => {
  const expectSaid = ({ summary, notChecked }) => {
    const names = ['CPU options', 'Nitro Enclaves'];
    expect(names.filter((name) => summary.includes(name))).toEqual(unchecked);
    expect(names.filter((name) => notChecked.includes(name))).toEqual(unchecked);
  };

  it('has added types say what was not checked', async () => {
    const { diagnosis } = await lookAt({
      LaunchTemplateVersions: [template(data)],
      Activities: [failed(SHORTAGE, -30)],
    });
    expectSaid(diagnosis.notes[0].fixes.find(({ changes }) => changes[0]?.setting === 'instanceTypes'));
  });

  it('has a swap in CloudFormation say so too', () => {
    const [snapshot] = read(clustered({ data: { InstanceType: 't2.micro', ...data } })).snapshots;
    expectSaid(swapIn(diagnose(snapshot, NOW).notes[0].fixes));
  });
});

it.each([
  [{ cpu_options: [{ core_count: 1 }], enclave_options: [{ enabled: true }] }, true],
  [{ cpu_options: [], enclave_options: [{ enabled: false }] }, false],
])('reads the CPU options and the enclave of %j in a plan', (blocks, isSet) => {
  const id = 'lt-0123456789abcdef0';
  const { snapshots } = readPlan(
    plan([
      unchanged('aws_launch_template.app', { id, name: 'app', instance_type: 'm5.xlarge', ...blocks }),
      unchanged('aws_autoscaling_group.app', { name: 'app', launch_template: [{ id, version: '$Latest' }] }),
    ]),
  );
  expect(snapshots[0].launch.sources[0].settings.value).toMatchObject({ cpuOptions: isSet, enclave: isSet });
});
