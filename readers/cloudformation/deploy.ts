import type { Deploy } from '../../core/model/deploy.js';
import { distinct } from '../../core/model/lists.js';
import { type Cell, isSet, isUnknown, scalarOf } from './cell.js';
import type { Reading } from './reading.js';
import { nameOf, type Resource } from './resources.js';
import { readSettings } from './settings.js';

const DEFAULT_SIGNAL_TIMEOUT = 300;

/** The policy, if it is certain to apply. */
function policyOf(r: Reading, group: Resource, ...steps: string[]): Cell | undefined {
  const policy = r.at(group.cell, ...steps);
  r.use(policy);
  if (isUnknown(policy)) return r.miss(policy);
  return isSet(policy) ? policy : undefined;
}

function signalTimeoutOf(r: Reading, group: Resource, written: number | undefined): number | undefined {
  const signal = policyOf(r, group, 'CreationPolicy', 'ResourceSignal');
  if (!signal || r.number(r.at(signal, 'Count')) === 0) return undefined;
  return r.unresolved.has('signalTimeout') ? undefined : (written ?? DEFAULT_SIGNAL_TIMEOUT);
}

function readRollingUpdate(r: Reading, group: Resource): Deploy['rollingUpdate'] {
  const policy = policyOf(r, group, 'UpdatePolicy', 'AutoScalingRollingUpdate');
  if (!policy) return undefined;
  const waitsForSignals = r.flag(r.at(policy, 'WaitOnResourceSignals')) ?? false;
  return readSettings(r, 'rollingUpdate', policy, { waitsForSignals });
}

/** An alarm of this template goes by its AlarmName if it has one, so that the account can be asked about it. */
function readAlarm(r: Reading, cell: Cell): { name: string | undefined; isNew: boolean } {
  const alarm = r.resources.find(cell, 'alarm') ?? r.resources.find(cell, 'compositeAlarm');
  if (!alarm) return { name: r.text(cell, 'refreshAlarms'), isNew: false };
  const name = nameOf(r.scope, alarm);
  return { name: (name && scalarOf(name)) || alarm.id, isNew: true };
}

function readRefresh(r: Reading, group: Resource): Pick<Deploy, 'refresh' | 'newAlarms'> {
  const policy = policyOf(r, group, 'UpdatePolicy', 'AutoScalingInstanceRefresh');
  if (!policy) return {};
  const block = r.at(policy, 'Preferences');
  const alarmCells = r.items(r.at(block, 'AlarmSpecification', 'Alarms'), 'refreshAlarms');
  const alarms = alarmCells.map((cell) => readAlarm(r, cell));
  const preferences = readSettings(r, 'refresh', block, { alarms: distinct(alarms.map(({ name }) => name)) });
  return {
    refresh: { strategy: r.text(r.at(policy, 'Strategy')), preferences },
    newAlarms: distinct(alarms.filter(({ isNew }) => isNew).map(({ name }) => name)),
  };
}

/** Call it last: it lists what the whole reading left unresolved. */
export function readDeploy(r: Reading, group: Resource): Deploy {
  const desired = r.at(group.properties, 'DesiredCapacity');
  const settings = readSettings(r, 'deploy', group.cell, {});
  return {
    ...settings,
    tool: 'cloudformation',
    signalTimeout: signalTimeoutOf(r, group, settings.signalTimeout),
    rollingUpdate: readRollingUpdate(r, group),
    replacingUpdate: r.flag(r.at(group.cell, 'UpdatePolicy', 'AutoScalingReplacingUpdate', 'WillReplace')),
    ...readRefresh(r, group),
    writesDesired: isSet(desired) && desired.value !== '',
    unresolved: [...r.unresolved],
  };
}
