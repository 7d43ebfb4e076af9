// Values that many messages hold, for a cause's `values`.

/** Also matches a size that the catalogue lacks, but not one cut short, such as "p4d.24xlar". */
export const TYPE =
  /\b(?<instanceType>[a-z][a-z0-9-]{1,20}\.(?:nano|micro|small|medium|(?:\d{0,3}x)?large|metal(?:-\d{1,3}xl)?))\b/i;
export const ZONE = /\b(?<zone>[a-z]{2,4}(?:-[a-z]{3,12}){1,2}-\d(?:-[a-z0-9]{2,8}){0,3}(?:-\d)?[a-z])\b/i;
export const IMAGE = /\b(?<imageId>ami-[0-9a-f]{8,17})\b/i;
export const SUBNET = /\b(?<subnet>subnet-[0-9a-f]{8,17})\b/i;
export const INSTANCE = /\b(?<instanceId>i-[0-9a-f]{8,17})\b/i;
export const EBS_SNAPSHOT = /\b(?<snapshotId>snap-[0-9a-f]{8,17})\b/i;
