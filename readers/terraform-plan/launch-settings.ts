import { lookUp } from '../../core/model/fact.js';
import type { LaunchSettings, Volume } from '../../core/model/launch.js';
import { distinct } from '../../core/model/lists.js';
import { isObject } from '../json.js';
import { isWithheld, type Reading, read, skip, skipUnknownBlocks } from './reading.js';
import { idsOf, SECURITY_GROUP } from './referents.js';
import { readSettings } from './settings.js';
import { at, each, flag, number, placeOf, text, type Value } from './value.js';

type VolumePlace = 'templateVolume' | 'configurationVolume';

const TEMPLATE_BLOCKS = [
  'block_device_mappings',
  'capacity_reservation_specification',
  'hibernation_options',
  'iam_instance_profile',
  'instance_market_options',
  'instance_requirements',
  'network_interfaces',
  'placement',
  'tag_specifications',
];

function volumeOf(reading: Reading, place: VolumePlace, mapping: Value, device: string): Volume {
  const ebs = place === 'templateVolume' ? at(mapping, 'ebs') : mapping;
  const [type, iops] = [at(ebs, 'volume_type'), at(ebs, 'iops')];
  // A type and its IOPS are judged together, and an unknown one would read as one that is left out.
  const isWhole = !isWithheld(type) && !isWithheld(iops);
  const speed = { type: read(reading, type, text), iops: read(reading, iops, number) || undefined };
  // Once a template is applied, the provider stores 0 for a number that was never set.
  const volume = readSettings(reading, place, mapping, {
    device,
    virtualName: read(reading, at(mapping, 'virtual_name'), text),
    ...(isWhole && speed),
    snapshotId: read(reading, at(ebs, 'snapshot_id'), text),
    encrypted: read(reading, at(ebs, 'encrypted'), flag),
  });
  return { ...volume, size: volume.size || undefined };
}

function volumesOf(reading: Reading, place: VolumePlace, mappings: Value): Volume[] {
  return each(mappings).flatMap((mapping) => {
    const device = read(reading, at(mapping, 'device_name'), text, 'deviceName');
    const isOmitted = read(reading, at(mapping, 'no_device'), ({ raw }) => Boolean(raw));
    return device === undefined || isOmitted ? [] : volumeOf(reading, place, mapping, device);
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

function keysOf({ raw, sensitive }: Value): string[] {
  return isObject(raw) && sensitive !== true ? Object.keys(raw) : [];
}

function instanceTagKeys(reading: Reading, values: Value): string[] {
  return each(at(values, 'tag_specifications'))
    .filter((one) => read(reading, at(one, 'resource_type'), text) === 'instance')
    .flatMap((one) => read(reading, at(one, 'tags'), keysOf));
}

export function templateSettings(reading: Reading, values: Value): LaunchSettings {
  skipUnknownBlocks(reading, values, TEMPLATE_BLOCKS);
  const idsIn = (list: Value): string[] => idsOf(reading, list, SECURITY_GROUP);
  const own = [at(values, 'vpc_security_group_ids'), at(values, 'security_group_names')].flatMap(idsIn);
  const interfaces = each(at(values, 'network_interfaces')).map((one) => ({
    deviceIndex: number(at(one, 'device_index')),
    cardIndex: number(at(one, 'network_card_index')) || undefined,
    id: text(at(one, 'network_interface_id')),
    securityGroups: idsIn(at(one, 'security_groups')),
  }));
  const enclave = at(values, 'enclave_options', 'enabled');
  return readSettings(reading, 'template', values, {
    version: number(at(values, 'latest_version')),
    securityGroups: distinct([...own, ...interfaces.flatMap((one) => one.securityGroups)]),
    interfaces,
    spot: read(reading, at(values, 'instance_market_options', 'market_type'), text) === 'spot',
    cpuOptions: each(at(values, 'cpu_options')).length > 0,
    enclave: isWithheld(enclave) || flag(enclave),
    instanceTagKeys: distinct(instanceTagKeys(reading, values)),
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
