import type { LaunchSettings, Volume } from '../../core/model/launch.js';
import { distinct } from '../../core/model/lists.js';
import { type Cell, isSet, isUnknown } from './cell.js';
import { linkSecurityGroup } from './links.js';
import type { Reading } from './reading.js';
import { readSettings } from './settings.js';

function readVolumes(r: Reading, place: 'templateVolume' | 'configurationVolume', data: Cell, of: string): Volume[] {
  const mappings = r.at(data, 'BlockDeviceMappings');
  return r.items(mappings, { setting: 'deviceName', of }).flatMap((mapping): Volume[] => {
    const device = r.text(r.at(mapping, 'DeviceName'), { setting: 'deviceName', of });
    const omitted = r.at(mapping, 'NoDevice');
    const isOmitted = (r.literal(omitted) !== 'false' && isSet(omitted)) || isUnknown(omitted);
    if (device === undefined || isOmitted) return [];
    const ebs = (name: string): Cell => r.at(mapping, 'Ebs', name);
    const own = {
      device,
      virtualName: r.text(r.at(mapping, 'VirtualName')),
      type: r.text(ebs('VolumeType')),
      iops: r.number(ebs('Iops')),
      encrypted: r.flag(ebs('Encrypted')),
    };
    const volume = {
      ...readSettings(r, place, mapping, own, { of, device }),
      // A snapshot gives the size where none is written.
      snapshotId: r.text(ebs('SnapshotId'), { setting: 'volumeSize', of, device }),
    };
    // A type and its IOPS are judged together, and an unknown one would read as one that is left out.
    const isWhole = !isUnknown(ebs('VolumeType')) && !isUnknown(ebs('Iops'));
    return [isWhole ? volume : { ...volume, type: undefined, iops: undefined }];
  });
}

function readSecurityGroups(r: Reading, lists: Cell[], of: string): string[] {
  const groups = lists.flatMap((list) => r.items(list, { setting: 'securityGroups', of }));
  return distinct(groups.map((group) => linkSecurityGroup(r, group, of)));
}

/** `of` is the source's key. UserData is never read. */
export function readTemplateData(r: Reading, data: Cell, of: string): LaunchSettings {
  const at = (...steps: string[]): Cell => r.at(data, ...steps);
  const interfaces = r.items(at('NetworkInterfaces')).map((one) => ({
    deviceIndex: r.number(r.at(one, 'DeviceIndex')),
    cardIndex: r.number(r.at(one, 'NetworkCardIndex')),
    id: r.literal(r.at(one, 'NetworkInterfaceId')) || undefined,
    securityGroups: readSecurityGroups(r, [r.at(one, 'Groups')], of),
  }));
  const tags = r
    .items(at('TagSpecifications'))
    .filter((one) => r.text(r.at(one, 'ResourceType')) === 'instance')
    .flatMap((one) => r.items(r.at(one, 'Tags')));
  const enclave = at('EnclaveOptions', 'Enabled');
  const own = {
    securityGroups: distinct([
      ...readSecurityGroups(r, [at('SecurityGroupIds'), at('SecurityGroups')], of),
      ...interfaces.flatMap((one) => one.securityGroups),
    ]),
    interfaces,
    spot: r.text(at('InstanceMarketOptions', 'MarketType')) === 'spot',
    cpuOptions: isSet(at('CpuOptions')),
    enclave: isSet(enclave) && r.literal(enclave) !== 'false',
    instanceTagKeys: distinct(tags.map((tag) => r.text(r.at(tag, 'Key')))),
    volumes: readVolumes(r, 'templateVolume', data, of),
  };
  return readSettings(r, 'template', data, own, { of });
}

export function readConfiguration(r: Reading, properties: Cell, of: string): LaunchSettings {
  const own = {
    securityGroups: readSecurityGroups(r, [r.at(properties, 'SecurityGroups')], of),
    volumes: readVolumes(r, 'configurationVolume', properties, of),
  };
  const settings = readSettings(r, 'configuration', properties, own, { of });
  return { ...settings, spot: settings.spotMaxPrice !== undefined };
}
