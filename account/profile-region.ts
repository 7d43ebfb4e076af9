import { AutoScalingClient } from '@aws-sdk/client-auto-scaling';

/** The Region that the SDK finds by itself for a profile, or nothing when it finds none. */
export function profileRegion(profile: string | undefined): Promise<string | undefined> {
  return new AutoScalingClient({ profile }).config.region().catch(() => undefined);
}
