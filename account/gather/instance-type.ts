import type { InstanceType } from '../../core/model/resources.js';
import type { Item } from '../account.js';

function countAccelerators(info: Item<'InstanceTypes'>): number {
  const devices = [
    info.GpuInfo?.Gpus,
    info.FpgaInfo?.Fpgas,
    info.NeuronInfo?.NeuronDevices ?? info.InferenceAcceleratorInfo?.Accelerators,
    info.MediaAcceleratorInfo?.Accelerators,
  ];
  // A fraction of a GPU is listed with a count of 0.
  return devices.flatMap((list) => (list ?? []).map(({ Count }) => Count || 1)).reduce((sum, count) => sum + count, 0);
}

export function toInstanceType(info: Item<'InstanceTypes'>): InstanceType {
  return {
    name: info.InstanceType ?? '',
    vcpus: info.VCpuInfo?.DefaultVCpus ?? 0,
    memoryMiB: info.MemoryInfo?.SizeInMiB ?? 0,
    accelerators: countAccelerators(info),
    localDiskGB: info.InstanceStorageInfo?.TotalSizeInGB ?? 0,
    architectures: info.ProcessorInfo?.SupportedArchitectures ?? [],
    bootModes: info.SupportedBootModes ?? [],
    virtualization: info.SupportedVirtualizationTypes ?? [],
    placementStrategies: info.PlacementGroupInfo?.SupportedStrategies ?? [],
    ena: info.NetworkInfo?.EnaSupport ?? 'supported',
    ebsOptimized: info.EbsInfo?.EbsOptimizedSupport ?? 'supported',
    usageClasses: info.SupportedUsageClasses ?? [],
    current: info.CurrentGeneration ?? false,
    burstable: info.BurstablePerformanceSupported ?? false,
    metal: info.BareMetal ?? false,
    freeTier: info.FreeTierEligible ?? false,
    hibernation: info.HibernationSupported ?? false,
  };
}
