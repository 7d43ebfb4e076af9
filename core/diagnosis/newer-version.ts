import { hasTrait } from '../causes/catalogue.js';
import type { FixDraft } from '../causes/cause.js';
import { versionOf } from '../causes/shared/sources.js';
import { lookUp } from '../model/fact.js';
import { quoted } from '../text/words.js';
import { applyChanges } from './apply-changes.js';
import type { Trial } from './recheck.js';

function newerVersionFixes({ own, snapshot, now }: Trial): FixDraft[] {
  const fixes = snapshot.launch.sources.flatMap((source): FixDraft[] => {
    const newest = lookUp(snapshot.newerVersions, source.key)?.version;
    if (newest === undefined || !(newest > Number(versionOf(source)))) return [];
    const change = { setting: 'templateVersion', of: source.key, from: source.ref.version ?? null } as const;
    return [
      {
        summary: `Use version ${newest} of ${quoted(source.key)}, the newest. It does not show this fault.`,
        changes: [{ ...change, to: String(newest) }],
        later: true,
        notChecked: ['what else that version changes'],
      },
    ];
  });
  if (fixes.length === 0 || !hasTrait(own.cause.id, 'failsLaunches')) return [];
  // The recheck cannot tell whether a version clears a fault that only AWS's message shows.
  return own.cause.inspect?.(applyChanges(snapshot, [], now), now, undefined) ? fixes : [];
}

/** The finding's fixes, with the offer of a newer template version. One that has launched instances stays ahead. */
export function withNewerVersion(fixes: readonly FixDraft[], trial: Trial): FixDraft[] {
  const goesBack = fixes[0]?.changes?.some(({ setting }) => setting === 'templateVersion');
  return fixes.toSpliced(goesBack ? 1 : 0, 0, ...newerVersionFixes(trial));
}
