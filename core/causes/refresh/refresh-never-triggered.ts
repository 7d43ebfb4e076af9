import type { Cause } from '../cause.js';
import { pinVersionFix } from './refresh-fixes.js';
import { writtenVersion } from './rollback-obstacle.js';

export const refreshNeverTriggered = {
  id: 'refresh-never-triggered',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      'Terraform starts a refresh when the group changes. With the version `$Latest`, a new launch template version does not change the group, so old instances keep running. `$Default` does the same, but that is often intended, so it gives an info note.',
    confirm: 'The plan has an `instance_refresh` block, and the version is written as `$Latest` or `$Default`.',
    fix: "Use the launch template's `latest_version` attribute as the version.",
  },

  inspect(snapshot) {
    const version = writtenVersion(snapshot);
    if (snapshot.deploy?.tool !== 'terraform' || !snapshot.deploy.refresh) return undefined;
    if (version !== '$Latest' && version !== '$Default') return undefined;
    return {
      headline: `a new template version starts no refresh, because the group uses ${version}`,
      evidence: [
        `Terraform starts a refresh only when the group changes, and the text "${version}" never changes.`,
        'The apply succeeds, and the running instances keep the old version.',
      ],
      facts: { version },
      fixes: [pinVersionFix("Refer to the template's version number, which changes with each new version.")],
      severity: version === '$Latest' ? 'warning' : 'info',
      mail: 'advice',
    };
  },
} satisfies Cause;
