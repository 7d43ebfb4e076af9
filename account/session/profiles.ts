import { AutoScalingClient } from '@aws-sdk/client-auto-scaling';
import { parseKnownFiles } from '@smithy/core/config';

export type ProfileSettings = Partial<Record<string, string>>;

/** The profiles of the config file and the credentials file, by name. */
export async function readProfiles(): Promise<Map<string, ProfileSettings>> {
  const sections = Object.entries(await parseKnownFiles({}));
  return new Map(sections.filter(([name]) => !/^(sso-session|services)\./.test(name)));
}

/** The Region that the SDK finds by itself for a profile, or nothing when it finds none. */
export function profileRegion(profile: string | undefined): Promise<string | undefined> {
  return new AutoScalingClient({ profile }).config.region().catch(() => undefined);
}
