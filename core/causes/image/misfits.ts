import { capabilitiesOf, imageOf, isLaunchKnown } from '../../model/launch-facts.js';
import type { Image, InstanceType } from '../../model/resources.js';
import type { Snapshot } from '../../model/snapshot.js';
import { type Misfit, misfit } from '../shared/type-fit.js';
import { type TypeUse, typeUses } from '../shared/type-fixes.js';
import { isGone } from './images.js';

/** A type that cannot run its source's image, and the first reason why. */
export interface MisfitUse extends Required<TypeUse> {
  reason: Misfit;
  image: Image;
  capabilities: InstanceType;
}

export function misfitsOf(snapshot: Snapshot): MisfitUse[] {
  return typeUses(snapshot).flatMap((use) => {
    const [capabilities, image] = [capabilitiesOf(snapshot, use.type), imageOf(snapshot, use.source)];
    if (!capabilities || !image || isGone(image)) return [];
    const reason = misfit(capabilities, image);
    return reason ? [{ ...use, reason, image, capabilities }] : [];
  });
}

/** Whether this trait of every image was compared with every type, so that inspection has had the last word. */
export function wasCompared(snapshot: Snapshot, trait: keyof Image): boolean {
  return (
    isLaunchKnown(snapshot) &&
    snapshot.launch.sources.every((one) => !one.matchingTypes && imageOf(snapshot, one)?.[trait] !== undefined) &&
    typeUses(snapshot).every(({ type }) => capabilitiesOf(snapshot, type))
  );
}

/** A type that runs i386 also runs x86_64, and is known by that. */
export function architectureOf(type: InstanceType): string | undefined {
  return type.architectures.find((name) => name !== 'i386') ?? type.architectures[0];
}
