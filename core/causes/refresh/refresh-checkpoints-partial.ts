import { isActive, REFRESH_NEWS, type RefreshPreferences } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import type { Cause } from '../cause.js';
import { newestEpisode } from './episodes.js';
import { preferenceFix } from './refresh-fixes.js';
import { fleetSentences } from './sentences.js';

function preferencesToCheck(
  snapshot: Snapshot,
  now: Instant,
): { preferences: RefreshPreferences; fleet: string[] } | undefined {
  const { deploy } = snapshot;
  if (deploy) {
    const known = deploy.refresh && !deploy.unresolved.includes('checkpointPercentages') ? deploy.refresh : undefined;
    return known && { preferences: known.preferences, fleet: [] };
  }
  const refresh = newestEpisode(snapshot, now)?.refresh;
  if (!refresh || refresh.eventsOnly || /^(Cancel|Failed|Rollback)/.test(refresh.status)) return undefined;
  if (!isActive(refresh) && now - (refresh.endedAt ?? 0) > REFRESH_NEWS) return undefined;
  return { preferences: refresh.preferences, fleet: fleetSentences(snapshot, refresh) };
}

export const refreshCheckpointsPartial = {
  id: 'refresh-checkpoints-partial',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning: 'The last checkpoint is under 100%. AWS allows that, ends the refresh there and reports success.',
    confirm: "The checkpoints are read from the code, or from the group's newest refresh.",
    fix: 'End the list with 100, unless you mean to replace only a part of the group.',
  },

  inspect(snapshot, now) {
    const { preferences, fleet = [] } = preferencesToCheck(snapshot, now) ?? {};
    const checkpoints = preferences?.checkpoints ?? [];
    const last = checkpoints.reduce((most, one) => Math.max(most, one), 0);
    if (last === 0 || last >= 100) return undefined;
    return {
      headline: `the refresh stops at ${last}%, so old instances stay`,
      evidence: [
        `Its last checkpoint is ${last}%. AWS ends the refresh there and reports success.`,
        `Up to ${100 - last}% of the instances keep the old configuration.`,
        ...fleet,
      ],
      facts: { checkpoints },
      fixes: [
        preferenceFix(snapshot, 'End the checkpoints with 100, unless you want a partial refresh.', [
          { setting: 'checkpointPercentages', from: checkpoints, to: [...checkpoints, 100] },
        ]),
      ],
      severity: 'warning',
      mail: 'advice',
    };
  },
} satisfies Cause;
