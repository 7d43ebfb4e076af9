import { lookUp } from '../../core/model/fact.js';
import type { LaunchSettings, Volume } from '../../core/model/launch.js';
import { distinct } from '../../core/model/lists.js';
import { isObject } from '../json.js';
import { isWithheld, type Reading, read, skip } from './reading.js';
import { idsOf, SECURITY_GROUP } from './referents.js';
import { readSettings } from './settings.js';
import { at, each, flag, number, placeOf, text, type Value } from './value.js';

type VolumePlace = 'templateVolume' | 'configurationVolume';

function volumeOf(reading: Reading, place: VolumePlace, mapping: Value, device: string): Volume {
  const ebs = place === 'templateVolume' ? at(mapping, 'ebs') : mapping;
  const [type, iops] = [at(ebs, 'volume_type'), at(ebs, 'iops')];
  // A type and its IOPS are judged together, and an unknown one would read as one that is left out.
  const isWhole = !isWithheld(type) && !isWithheld(iops);
  // Once a template is applied, the provider stores 0 for a number that was never set.
  const volume = readSettings(reading, place, mapping, {
    device,
    virtualName: text(at(mapping, 'virtual_name')),
    ...(isWhole && { type: text(type), iops: number(iops) || undefined }),
    snapshotId: text(at(ebs, 'snapshot_id')),
    encrypted: flag(at(ebs, 'encrypted')),
  });
  return { ...volume, size: volume.size || undefined };
}

function volumesOf(reading: Reading, place: VolumePlace, mappings: Value): Volume[] {
  return each(mappings).flatMap((mapping) => {
    const device = read(reading, at(mapping, 'device_name'), text, 'deviceName');
    return device === undefined || at(mapping, 'no_device').raw ? [] : volumeOf(reading, place, mapping, device);
  });
}

/** A root_block_device names no device: the provider takes the name from the image. */
function rootVolume(reading: Reading, block: Value, imageId: string | undefined): Volume[] {
  const device = lookUp(reading.snapshot.images, imageId)?.rootDevice;
  return each(block).flatMap((root) => {
    if (device !== undefined) return volumeOf(reading, 'configurationVolume', root, device);
    skip(reading, `${placeOf(root)} (the plan does not show the image's root device)`);
    return [];
  });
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
  return readSettings(reading, 'template', values, {
    version: number(at(values, 'latest_version')),
    securityGroups: distinct([...own, ...onInterfaces]),
    groupsOnInterface: onInterfaces.length > 0,
    spot: text(at(values, 'instance_market_options', 'market_type')) === 'spot',
    instanceTagKeys: distinct(instanceTagKeys(values)),
    volumes: volumesOf(reading, 'templateVolume', at(values, 'block_device_mappings')),
  });
}

export function configurationSettings(reading: Reading, values: Value): LaunchSettings {
  const settings = readSettings(reading, 'configuration', values, {
    securityGroups: idsOf(reading, at(values, 'security_groups'), SECURITY_GROUP),
  });
  const volumes = [
    ...rootVolume(reading, at(values, 'root_block_device'), settings.imageId),
    ...volumesOf(reading, 'configurationVolume', at(values, 'ebs_block_device')),
  ];
  return { ...settings, spot: settings.spotMaxPrice !== undefined, volumes };
}
