import { expect } from 'vitest';
import { known } from '../../../../core/model/fact.js';
import { emptyGroup } from '../../../../core/model/group.js';
import { emptySnapshot } from '../../../../core/model/snapshot.js';
import {
  at,
  group,
  IMAGE,
  instance,
  instances,
  NOW,
  refresh,
  TEMPLATE,
  tags,
  template,
} from '../../../support/account.js';

export const ID = refresh().InstanceRefreshId;
export const NEXT_ID = '7e57ab1e-0000-4000-8000-000000000002';
export const STACK = { Tags: tags({ 'aws:cloudformation:stack-name': 'shop-stack' }) };

export const version = (number) => ({ LaunchTemplate: { ...TEMPLATE, Version: String(number) } });
export const to = (number) => ({ DesiredConfiguration: version(number) });
/** Group fields: one old instance and one new. */
export const SPLIT = { Instances: [instance(1), instance(2, version(2))] };

/** An account whose group is at capacity, with these refreshes. */
export const refreshing = (refreshes, fields = {}, keys = {}) => ({
  AutoScalingGroups: [group({ Instances: instances(2), ...fields })],
  InstanceRefreshes: [refreshes].flat().map((one) => refresh(one)),
  LaunchTemplateVersions: [template(), template({}, { VersionNumber: 2, DefaultVersion: false })],
  ...keys,
});

export const UNREADABLE = refreshing([], {}, { InstanceRefreshes: undefined });

/** Refresh fields: it ran for five minutes, and ended `seconds` from NOW. */
export const ended = (Status, seconds = -60, fields = {}) => ({
  Status,
  StartTime: at(seconds - 300),
  EndTime: at(seconds),
  PercentageComplete: Status === 'Successful' ? 100 : 50,
  ...fields,
});

export const rollback = (RollbackReason, seconds = -120) => ({
  RollbackDetails: { RollbackReason, RollbackStartTime: at(seconds), PercentageCompleteOnRollback: 50 },
});

export const WATCHED = { AlarmSpecification: { Alarms: ['errors'] } };
export const alarm = (StateValue, seconds, AlarmName = 'errors') => ({
  MetricAlarms: [{ AlarmName, StateValue, StateUpdatedTimestamp: at(seconds) }],
});

/** Observed events, each as [kind, seconds from NOW, other fields]. */
export const heard = (...events) => ({
  refreshEvents: events.map(([kind, seconds, fields]) => ({
    refreshId: ID,
    kind,
    at: NOW + seconds * 1000,
    ...fields,
  })),
});

export const stillAt = (percentage, seconds) => ({
  progress: { refreshId: ID, percentage, since: NOW + seconds * 1000 },
});

/** A group in a plan or a template, with a refresh of these preferences. */
export function written(preferences, { tool = 'terraform', ref = {}, imageId = IMAGE, deploy = {}, alarms = {} } = {}) {
  const settings = known({ imageId, instanceType: 'm5.large', securityGroups: [], volumes: [] });
  return {
    snapshot: {
      ...emptySnapshot(tool === 'terraform' ? 'plan' : 'template', { group: 'shop' }, tool),
      group: known({ ...emptyGroup('shop'), min: 2, max: 4 }),
      launch: { from: 'group', sources: [{ key: 'shop', ref: { kind: 'template', name: 'shop', ...ref }, settings }] },
      alarms,
      deploy: {
        tool,
        unresolved: [],
        refresh: { preferences: { checkpoints: [], alarms: [], ...preferences } },
        ...deploy,
      },
    },
  };
}

/** A check that the note's words hold each of these texts. */
export const says =
  (...texts) =>
  (note) => {
    const words = [note.headline, ...note.evidence, ...note.fixes.flatMap((fix) => [fix.summary, fix.snippet])];
    for (const text of texts) expect(words.join('\n')).toContain(text);
  };

/** A check of every cause in the diagnosis, in order. */
export const gives =
  (...causes) =>
  (_note, diagnosis) =>
    expect(diagnosis.notes.map(({ cause }) => cause)).toEqual(causes);

export const edits =
  (...expected) =>
  (note) =>
    expect(note.fixes.flatMap((fix) => fix.changes.map((change) => [change.setting, change.to]))).toEqual(expected);
