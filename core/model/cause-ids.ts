/** Cause ids are public: they appear in JSON, events, suppressions and docs. Add freely, rename none. */
export const CAUSE_IDS = {
  launch: [
    'placement-group-type-unsupported',
    'placement-group-az-conflict',
    'placement-group-not-found',
    'placement-group-spread-limit',
    'insufficient-capacity',
    'spot-capacity-unavailable',
    'spot-price-too-low',
    'spot-quota-exceeded',
    'on-demand-quota-exceeded',
    'fleet-quota-exceeded',
    'ebs-quota-exceeded',
    'subnet-ips-exhausted',
    'subnet-missing',
    'type-not-in-az',
    'unsupported-configuration',
    'architecture-mismatch',
    'ami-type-incompatible',
    'free-tier-restriction',
    'ami-not-found',
    'ami-not-authorized',
    'ami-disabled',
    'ami-pending',
    'marketplace-subscription-required',
    'key-pair-not-found',
    'security-group-not-found',
    'security-group-wrong-vpc',
    'network-interface-in-use',
    'instance-profile-invalid',
    'service-linked-role-not-ready',
    'not-authorized',
    'kms-key-inaccessible',
    'volume-smaller-than-snapshot',
    'block-device-invalid',
    'launch-template-not-found',
    'launch-template-invalid',
    'tag-key-invalid-for-imds',
    'tag-policy-violation',
    'imdsv2-required',
    'capacity-reservation-unavailable',
    'dedicated-host-unavailable',
    'load-balancer-invalid',
    'lifecycle-hook-abandoned',
    'instance-terminated-at-boot',
    'account-restricted',
    'aws-transient-error',
    'unknown',
  ],
  refresh: [
    'refresh-in-progress',
    'refresh-checkpoint-delay-default',
    'refresh-checkpoints-partial',
    'refresh-blocked-by-protection',
    'refresh-stalled',
    'refresh-alarm-triggered',
    'refresh-alarm-not-ready',
    'refresh-failed',
    'refresh-cancelled',
    'refresh-rolled-back',
    'refresh-rollback-failed',
    'refresh-rollback-unavailable',
    'refresh-rollback-same-version',
    'refresh-never-triggered',
    'refresh-preferences-invalid',
    'refresh-already-running',
    'refresh-not-running',
    'refresh-succeeded',
  ],
  wait: [
    'capacity-wait-timeout',
    'capacity-wait-load-balancer',
    'capacity-wait-exact-count',
    'signal-timeout',
    'signal-failure',
    'rolling-update-invalid',
    'lifecycle-hook-stalled',
    'hook-outlasts-wait',
    'grace-period-too-short',
    'instances-never-healthy',
    'elb-check-without-load-balancer',
    'launches-suspended',
    'wait-raised',
  ],
  deploy: ['desired-capacity-reset', 'count-index-shift', 'set-indexed'],
} as const;

export type Family = keyof typeof CAUSE_IDS;
export type CauseId = (typeof CAUSE_IDS)[Family][number];

const FAMILIES = new Map<string, Family>(
  Object.entries(CAUSE_IDS).flatMap(([family, ids]) => ids.map((id) => [id, family as Family])),
);

export function isCauseId(text: string): text is CauseId {
  return FAMILIES.has(text);
}

export function familyOf(id: CauseId): Family {
  return FAMILIES.get(id) as Family;
}
