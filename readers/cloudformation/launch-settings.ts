import type { Setting } from '../../core/model/change.js';
import type { LaunchSettings, Volume } from '../../core/model/launch.js';
import { distinct } from '../../core/model/lists.js';
import { type Cell, isSet, isUnknown, scalarOf } from './cell.js';
import { linkImage, linkKeyPair, linkKmsKey, linkPlacement, linkProfile, linkSecurityGroup } from './links.js';
import type { Reading } from './reading.js';

/** The first of the alternatives that is written. */
export function either(first: Cell, second: Cell): Cell {
  return isSet(first) || !isSet(second) ? first : second;
}

function readVolumes(r: Reading, mappings: Cell, of: string): Volume[] {
  return r.items(mappings, { setting: 'deviceName', of }).flatMap((mapping): Volume[] => {
    const device = r.text(r.at(mapping, 'DeviceName'), { setting: 'deviceName', of });
    const omitted = r.at(mapping, 'NoDevice');
    const isOmitted = isUnknown(omitted) || (isSet(omitted) && scalarOf(omitted) !== 'false');
    if (device === undefined || isOmitted) return [];
    const ebs = (name: string): Cell => r.at(mapping, 'Ebs', name);
    const size = { setting: 'volumeSize', of, device } as const;
    const volume = {
      device,
      virtualName: r.text(r.at(mapping, 'VirtualName')),
      size: r.number(ebs('VolumeSize'), size),
      type: r.text(ebs('VolumeType')),
      iops: r.number(ebs('Iops')),
      snapshotId: r.text(ebs('SnapshotId'), size),
      encrypted: r.flag(ebs('Encrypted')),
      kmsKey: linkKmsKey(r, ebs('KmsKeyId'), { setting: 'volumeKmsKey', of, device }),
    };
    // A type and its IOPS are judged together, and an unknown one would read as one that is left out.
    const isWhole = !isUnknown(ebs('VolumeType')) && !isUnknown(ebs('Iops'));
    return [isWhole ? volume : { ...volume, type: undefined, iops: undefined }];
  });
}

/** What launch templates and launch configurations spell alike. */
function readCommon(r: Reading, data: Cell, of: string, securityGroups: Cell[]): LaunchSettings {
  const groups = securityGroups.flatMap((list) => r.items(list, { setting: 'securityGroups', of }));
  return {
    imageId: linkImage(r, r.at(data, 'ImageId'), of),
    instanceType: r.text(r.at(data, 'InstanceType'), { setting: 'instanceType', of }),
    keyName: linkKeyPair(r, r.at(data, 'KeyName'), of),
    securityGroups: distinct(groups.map((group) => linkSecurityGroup(r, group, of))),
    ebsOptimized: r.flag(r.at(data, 'EbsOptimized'), { setting: 'ebsOptimized', of }),
    httpTokens: r.text(r.at(data, 'MetadataOptions', 'HttpTokens'), { setting: 'httpTokens', of }),
    volumes: readVolumes(r, r.at(data, 'BlockDeviceMappings'), of),
  };
}

/** `of` is the source's key. UserData is never read. */
export function readTemplateData(r: Reading, data: Cell, of: string): LaunchSettings {
  const at = (...steps: string[]): Cell => r.at(data, ...steps);
  const text = (setting: Setting, ...steps: string[]): string | undefined => r.text(at(...steps), { setting, of });
  const interfaces = r.items(at('NetworkInterfaces'));
  const onInterfaces = interfaces.map((one) => r.at(one, 'Groups'));
  const pinned = interfaces.map((one) => r.text(r.at(one, 'NetworkInterfaceId'), { setting: 'networkInterface', of }));
  const tags = r
    .items(at('TagSpecifications'))
    .filter((one) => scalarOf(r.at(one, 'ResourceType')) === 'instance')
    .flatMap((one) => r.items(r.at(one, 'Tags')));
  const reservation = ['CapacityReservationSpecification', 'CapacityReservationTarget', 'CapacityReservationId'];
  return {
    ...readCommon(r, data, of, [at('SecurityGroupIds'), at('SecurityGroups'), ...onInterfaces]),
    groupsOnInterface: onInterfaces.some((list) => r.items(list).some(isSet)),
    instanceProfile: linkProfile(r, either(at('IamInstanceProfile', 'Name'), at('IamInstanceProfile', 'Arn')), of),
    placementGroup: linkPlacement(r, either(at('Placement', 'GroupName'), at('Placement', 'GroupId')), of),
    tenancy: text('tenancy', 'Placement', 'Tenancy'),
    hibernation: r.flag(at('HibernationOptions', 'Configured'), { setting: 'hibernation', of }),
    spot: r.text(at('InstanceMarketOptions', 'MarketType')) === 'spot',
    spotMaxPrice: text('spotMaxPrice', 'InstanceMarketOptions', 'SpotOptions', 'MaxPrice'),
    metadataTags: text('metadataTags', 'MetadataOptions', 'InstanceMetadataTags'),
    networkInterface: distinct(pinned)[0],
    capacityReservation: text('capacityReservation', ...reservation),
    instanceTagKeys: distinct(tags.map((tag) => r.text(r.at(tag, 'Key')))),
  };
}

export function readConfiguration(r: Reading, properties: Cell, of: string): LaunchSettings {
  const spotMaxPrice = r.text(r.at(properties, 'SpotPrice'), { setting: 'spotMaxPrice', of });
  return {
    ...readCommon(r, properties, of, [r.at(properties, 'SecurityGroups')]),
    instanceProfile: linkProfile(r, r.at(properties, 'IamInstanceProfile'), of),
    tenancy: r.text(r.at(properties, 'PlacementTenancy'), { setting: 'tenancy', of }),
    spot: spotMaxPrice !== undefined,
    spotMaxPrice,
  };
}
