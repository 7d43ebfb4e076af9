import type { LaunchSettings, Volume } from '../../core/model/launch.js';
import { distinct } from '../../core/model/lists.js';
import { isObject } from '../json.js';
import { type Reading, read } from './reading.js';
import { INSTANCE_PROFILE, idOf, idsOf, KEY_PAIR, linkImage, PLACEMENT_GROUP, SECURITY_GROUP } from './referents.js';
import { at, each, flag, number, text, type Value } from './value.js';

/** Of attributes that say the same thing, such as a name and an ARN, the one that the code sets. */
function eitherOf(block: Value, first: string, second: string): Value {
  const [one, other] = [at(block, first), at(block, second)];
  if (one.raw || other.raw) return one.raw ? one : other;
  return one.expression === undefined && other.unknown === true ? other : one;
}

function volumeOf(reading: Reading, mapping: Value, ebs: Value): Volume[] {
  const device = read(reading, at(mapping, 'device_name'), text, 'deviceName');
  if (device === undefined || at(mapping, 'no_device').raw) return [];
  // Once a template is applied, the provider stores 0 for a number that was never set.
  return [
    {
      device,
      virtualName: text(at(mapping, 'virtual_name')),
      size: number(at(ebs, 'volume_size')) || undefined,
      type: text(at(ebs, 'volume_type')),
      iops: number(at(ebs, 'iops')) || undefined,
      snapshotId: text(at(ebs, 'snapshot_id')),
      encrypted: flag(at(ebs, 'encrypted')),
      kmsKey: read(reading, at(ebs, 'kms_key_id'), text, 'volumeKmsKey'),
    },
  ];
}

function sharedSettings(reading: Reading, values: Value): Partial<LaunchSettings> {
  return {
    imageId: linkImage(reading, at(values, 'image_id')),
    instanceType: read(reading, at(values, 'instance_type'), text, 'instanceType'),
    keyName: idOf(reading, at(values, 'key_name'), KEY_PAIR),
    ebsOptimized: read(reading, at(values, 'ebs_optimized'), flag, 'ebsOptimized'),
    httpTokens: text(at(values, 'metadata_options', 'http_tokens')),
  };
}

function instanceTagKeys(values: Value): string[] {
  return each(at(values, 'tag_specifications'))
    .filter((one) => text(at(one, 'resource_type')) === 'instance')
    .map((one) => at(one, 'tags'))
    .flatMap(({ raw, sensitive }) => (isObject(raw) && sensitive !== true ? Object.keys(raw) : []));
}

export function templateSettings(reading: Reading, values: Value): LaunchSettings {
  const interfaces = each(at(values, 'network_interfaces'));
  const idsIn = (list: Value): string[] => idsOf(reading, list, SECURITY_GROUP);
  const own = [at(values, 'vpc_security_group_ids'), at(values, 'security_group_names')].flatMap(idsIn);
  const onInterfaces = interfaces.flatMap((one) => idsIn(at(one, 'security_groups')));
  const market = at(values, 'instance_market_options');
  const reservation = at(values, 'capacity_reservation_specification', 'capacity_reservation_target');
  return {
    ...sharedSettings(reading, values),
    version: number(at(values, 'latest_version')),
    securityGroups: distinct([...own, ...onInterfaces]),
    groupsOnInterface: onInterfaces.length > 0,
    instanceProfile: idOf(reading, eitherOf(at(values, 'iam_instance_profile'), 'name', 'arn'), INSTANCE_PROFILE),
    placementGroup: idOf(reading, eitherOf(at(values, 'placement'), 'group_name', 'group_id'), PLACEMENT_GROUP),
    tenancy: read(reading, at(values, 'placement', 'tenancy'), text, 'tenancy'),
    hibernation: flag(at(values, 'hibernation_options', 'configured')),
    spot: text(at(market, 'market_type')) === 'spot',
    spotMaxPrice: text(at(market, 'spot_options', 'max_price')),
    metadataTags: text(at(values, 'metadata_options', 'instance_metadata_tags')),
    networkInterface: distinct(
      interfaces.map((one) => read(reading, at(one, 'network_interface_id'), text, 'networkInterface')),
    )[0],
    capacityReservation: read(reading, at(reservation, 'capacity_reservation_id'), text, 'capacityReservation'),
    instanceTagKeys: distinct(instanceTagKeys(values)),
    volumes: each(at(values, 'block_device_mappings')).flatMap((one) => volumeOf(reading, one, at(one, 'ebs'))),
  };
}

export function configurationSettings(reading: Reading, values: Value): LaunchSettings {
  const spotMaxPrice = text(at(values, 'spot_price'));
  return {
    ...sharedSettings(reading, values),
    securityGroups: idsOf(reading, at(values, 'security_groups'), SECURITY_GROUP),
    instanceProfile: idOf(reading, at(values, 'iam_instance_profile'), INSTANCE_PROFILE),
    tenancy: text(at(values, 'placement_tenancy')),
    spot: spotMaxPrice !== undefined,
    spotMaxPrice,
    volumes: each(at(values, 'ebs_block_device')).flatMap((one) => volumeOf(reading, one, one)),
  };
}
