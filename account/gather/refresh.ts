import { distinct } from '../../core/model/lists.js';
import type { Refresh, RefreshPreferences } from '../../core/model/refresh.js';
import { toInstant } from '../../core/model/time.js';
import type { Item } from '../account.js';
import { mainTemplateOf } from './launch.js';
import { readSettings } from './settings.js';

function toPreferences(preferences: Item<'InstanceRefreshes'>['Preferences'] = {}): RefreshPreferences {
  return readSettings('refresh', preferences, { alarms: preferences.AlarmSpecification?.Alarms ?? [] });
}

function toRefresh(refresh: Item<'InstanceRefreshes'>): Refresh {
  const { RollbackDetails: rollback } = refresh;
  const warmPool = refresh.ProgressDetails?.WarmPoolProgress;
  const desired = mainTemplateOf(refresh.DesiredConfiguration ?? {});
  const overrides = refresh.DesiredConfiguration?.MixedInstancesPolicy?.LaunchTemplate?.Overrides;
  return {
    id: refresh.InstanceRefreshId ?? '',
    status: refresh.Status ?? '',
    reason: refresh.StatusReason || undefined,
    strategy: refresh.Strategy,
    startedAt: toInstant(refresh.StartTime),
    endedAt: toInstant(refresh.EndTime),
    percentage: refresh.PercentageComplete,
    instancesToUpdate: refresh.InstancesToUpdate,
    warmPool: warmPool && { percentage: warmPool.PercentageComplete, instancesToUpdate: warmPool.InstancesToUpdate },
    preferences: toPreferences(refresh.Preferences),
    desired,
    desiredConfiguration: desired && refresh.DesiredConfiguration,
    desiredTypes: overrides && distinct(overrides.map((override) => override.InstanceType)),
    rollback: rollback && {
      reason: rollback.RollbackReason || undefined,
      startedAt: toInstant(rollback.RollbackStartTime),
      percentage: rollback.PercentageCompleteOnRollback,
    },
  };
}

/** Newest first. A refresh that has not started is the newest of all. */
export function toRefreshes(refreshes: Item<'InstanceRefreshes'>[]): Refresh[] {
  const age = ({ startedAt, endedAt }: Refresh): number => startedAt ?? endedAt ?? Number.MAX_SAFE_INTEGER;
  return refreshes.map(toRefresh).sort((a, b) => age(b) - age(a));
}
