import { factOf, ifKnown, lookUp } from './fact.js';
import { catalogueType } from './instance-catalogue.js';
import { imageIdOf, type Source, typesOf } from './launch.js';
import { distinct } from './lists.js';
import type { Image, InstanceType } from './resources.js';
import { groupOf, type Snapshot } from './snapshot.js';

/** A type that neither the account nor the catalogue describes is unknown, never invalid. */
export function capabilitiesOf(snapshot: Snapshot, type: string): InstanceType | undefined {
  return lookUp(snapshot.instanceTypes, type) ?? catalogueType(type);
}

export function imageOf(snapshot: Snapshot, source: Source): Image | undefined {
  return lookUp(snapshot.images, imageIdOf(source));
}

/** Every type that the group names. */
export function allTypes(snapshot: Snapshot): string[] {
  return distinct(snapshot.launch.sources.flatMap(typesOf));
}

/** The zones that the group launches into, as far as they are known. */
export function zonesOf(snapshot: Snapshot): string[] {
  const group = groupOf(snapshot);
  if (!group) return [];
  const allRead = group.subnets.every((id) => factOf(snapshot.subnets, id).state !== 'unreadable');
  const ofSubnets = group.subnets.map((id) => lookUp(snapshot.subnets, id)?.zone);
  return distinct(group.subnets.length > 0 && allRead ? ofSubnets : [...ofSubnets, ...group.zones]);
}

/** A saved account may tell its Region only through its zones. */
export function regionOf(snapshot: Snapshot): string | undefined {
  return snapshot.subject.region ?? /^[a-z-]+-\d+/.exec(zonesOf(snapshot)[0] ?? '')?.[0];
}

/** The group's subnets that are known to lie in one of these zones. */
export function subnetsIn(snapshot: Snapshot, zones: readonly string[]): string[] {
  return (groupOf(snapshot)?.subnets ?? []).filter((id) => zones.includes(lookUp(snapshot.subnets, id)?.zone ?? ''));
}

/** Whether the zone offers the type. Undefined when that was not read. */
export function isOffered(snapshot: Snapshot, type: string, zone: string): boolean | undefined {
  return lookUp(snapshot.typeZones, type)?.includes(zone) ?? lookUp(snapshot.offerings, zone)?.includes(type);
}

/** The placement group that this source's instances join. The group's own overrides the template's. */
export function placementGroupOf(snapshot: Snapshot, source: Source): string | undefined {
  return groupOf(snapshot)?.placementGroup ?? ifKnown(source.settings)?.placementGroup;
}

/** Whether the group and all that it launches from were read, so that a missing setting means "not set". */
export function isLaunchKnown(snapshot: Snapshot): boolean {
  const { sources } = snapshot.launch;
  return snapshot.group.state === 'known' && sources.length > 0 && sources.every((s) => s.settings.state === 'known');
}

/** Whether the group is known to have stopped using a type that a message names. */
export function noLongerUses(snapshot: Snapshot, type: string | undefined): boolean {
  if (type === undefined || !isLaunchKnown(snapshot)) return false;
  const named = snapshot.launch.sources.every((source) => typesOf(source).length > 0);
  return named && !allTypes(snapshot).includes(type);
}
