import type { Image, InstanceType } from '../../model/resources.js';

export type Misfit = 'architecture' | 'boot mode' | 'ENA' | 'virtualization';

function lacks(supported: string[], wanted: string | undefined): boolean {
  return wanted !== undefined && supported.length > 0 && !supported.includes(wanted);
}

/** The first known reason that the image cannot run on the type. A trait that is not known is no reason. */
export function misfit(type: InstanceType, image: Image): Misfit | undefined {
  if (lacks(type.architectures, image.architecture)) return 'architecture';
  if (lacks(type.virtualization, image.virtualization)) return 'virtualization';
  // EC2 lists only legacy-bios even for Apple silicon, so a Mac's boot modes say nothing.
  const anyMode = image.bootMode === 'uefi-preferred' || image.architecture?.endsWith('_mac');
  if (!anyMode && lacks(type.bootModes, image.bootMode)) return 'boot mode';
  return type.ena === 'required' && image.ena === false ? 'ENA' : undefined;
}

/** DescribeInstanceTypes speaks only of these. It never lists precision-time, even for types that support it. */
const LISTED_STRATEGIES = ['cluster', 'partition', 'spread'];

export function refusesStrategy(type: InstanceType, strategy: string): boolean {
  return LISTED_STRATEGIES.includes(strategy) && lacks(type.placementStrategies, strategy);
}
