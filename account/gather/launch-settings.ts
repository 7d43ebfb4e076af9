import type { LaunchSettings, Volume } from '../../core/model/launch.js';
import { distinct } from '../../core/model/lists.js';
import { toInstant } from '../../core/model/time.js';
import type { Item } from '../account.js';

export function toVolumes(mappings: Item<'Images'>['BlockDeviceMappings'] = []): Volume[] {
  return mappings
    .filter(({ NoDevice }) => NoDevice === undefined || NoDevice === false)
    .map(({ DeviceName = '', VirtualName, Ebs }) => ({
      device: DeviceName,
      virtualName: VirtualName,
      size: Ebs?.VolumeSize,
      type: Ebs?.VolumeType,
      iops: Ebs?.Iops,
      snapshotId: Ebs?.SnapshotId || undefined,
      encrypted: Ebs?.Encrypted,
      kmsKey: Ebs?.KmsKeyId || undefined,
    }));
}

export function fromTemplate({
  LaunchTemplateData: data = {},
  VersionNumber,
  CreateTime,
}: Item<'LaunchTemplateVersions'>): LaunchSettings {
  const interfaces = data.NetworkInterfaces ?? [];
  const instanceTags = (data.TagSpecifications ?? []).filter(({ ResourceType }) => ResourceType === 'instance');
  return {
    version: VersionNumber,
    createdAt: toInstant(CreateTime),
    imageId: data.ImageId || undefined,
    instanceType: data.InstanceType || undefined,
    keyName: data.KeyName || undefined,
    securityGroups: distinct([
      ...(data.SecurityGroupIds ?? []),
      ...(data.SecurityGroups ?? []),
      ...interfaces.flatMap(({ Groups }) => Groups ?? []),
    ]),
    groupsOnInterface: interfaces.some(({ Groups }) => Groups?.length),
    instanceProfile: data.IamInstanceProfile?.Name || data.IamInstanceProfile?.Arn || undefined,
    placementGroup: data.Placement?.GroupName || data.Placement?.GroupId || undefined,
    tenancy: data.Placement?.Tenancy,
    ebsOptimized: data.EbsOptimized,
    hibernation: data.HibernationOptions?.Configured,
    spot: data.InstanceMarketOptions?.MarketType === 'spot',
    spotMaxPrice: data.InstanceMarketOptions?.SpotOptions?.MaxPrice || undefined,
    httpTokens: data.MetadataOptions?.HttpTokens,
    metadataTags: data.MetadataOptions?.InstanceMetadataTags,
    networkInterface: interfaces.find(({ NetworkInterfaceId }) => NetworkInterfaceId)?.NetworkInterfaceId,
    capacityReservation: data.CapacityReservationSpecification?.CapacityReservationTarget?.CapacityReservationId,
    instanceTagKeys: distinct(instanceTags.flatMap(({ Tags = [] }) => Tags.map(({ Key }) => Key))),
    volumes: toVolumes(data.BlockDeviceMappings),
  };
}

/** A launch configuration gives an empty string for what is not set. */
export function fromConfiguration(configuration: Item<'LaunchConfigurations'>): LaunchSettings {
  return {
    createdAt: toInstant(configuration.CreatedTime),
    imageId: configuration.ImageId || undefined,
    instanceType: configuration.InstanceType || undefined,
    keyName: configuration.KeyName || undefined,
    securityGroups: configuration.SecurityGroups ?? [],
    instanceProfile: configuration.IamInstanceProfile || undefined,
    tenancy: configuration.PlacementTenancy || undefined,
    ebsOptimized: configuration.EbsOptimized,
    spot: Boolean(configuration.SpotPrice),
    spotMaxPrice: configuration.SpotPrice || undefined,
    httpTokens: configuration.MetadataOptions?.HttpTokens,
    volumes: toVolumes(configuration.BlockDeviceMappings),
  };
}
