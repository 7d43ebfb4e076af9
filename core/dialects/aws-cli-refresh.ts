import { type Change, entryOf } from '../model/change.js';
import type { Refresh } from '../model/refresh.js';
import { fieldOf, settingsAt } from '../model/setting-fields.js';
import type { Snapshot } from '../model/snapshot.js';
import { awsCommand } from '../text/quote.js';
import { groupOption, nested } from './aws-cli-options.js';

function preferencesAfter({ preferences }: Refresh, changes: readonly Change[]): object {
  const old: Record<string, unknown> = {
    ...preferences,
    autoRollback: preferences.autoRollback || undefined,
    // AWS lists a delay for every refresh, and refuses one that comes without checkpoints.
    checkpointDelay: preferences.checkpoints.length > 0 ? preferences.checkpointDelay : undefined,
  };
  const parts = settingsAt('refresh').map((setting) => {
    const change = changes.findLast((one) => one.setting === setting);
    const value = (change ? change.to : old[fieldOf(setting)]) ?? [];
    const levels = entryOf(setting).refresh?.aws?.split('.');
    const isUnset = Array.isArray(value) && value.length === 0;
    return levels && !isUnset ? nested(levels, value) : {};
  });
  return Object.assign({}, ...parts);
}

/** AWS answers with a template's id and its name, and refuses a request that has both. */
function asRequest(configuration: object): object {
  const idOnly = (_key: string, value: { LaunchTemplateId?: string } | null): unknown =>
    value?.LaunchTemplateId ? { ...value, LaunchTemplateName: undefined } : value;
  return JSON.parse(JSON.stringify(configuration, idOnly));
}

/** Starts a refresh with the strategy, configuration and preferences of this one, but for the changes. */
export function startRefresh(snapshot: Snapshot, like: Refresh, changes: readonly Change[] = []): string {
  return awsCommand(snapshot.subject, 'autoscaling start-instance-refresh', {
    ...groupOption(snapshot),
    strategy: like.strategy === 'Rolling' ? undefined : like.strategy,
    preferences: preferencesAfter(like, changes),
    'desired-configuration': like.desiredConfiguration && asRequest(like.desiredConfiguration),
  });
}
