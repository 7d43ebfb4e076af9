import type { Change, ChangeOf, Setting } from '../model/change.js';
import type { Deploy } from '../model/deploy.js';
import { ifKnown, lookUp, notRead } from '../model/fact.js';
import type { Group } from '../model/group.js';
import type { LaunchSettings, Source, Volume } from '../model/launch.js';
import { distinct } from '../model/lists.js';
import type { RefreshPreferences } from '../model/refresh.js';
import { groupOf, type Snapshot } from '../model/snapshot.js';
import type { Instant } from '../model/time.js';

/** Edits a private copy of the snapshot in place. */
type Edit<S extends Setting> = (copy: Snapshot, change: ChangeOf<S>) => void;

function assign<T extends object>(targets: (T | undefined)[], field: keyof T, value: unknown): void {
  for (const target of targets) if (target) Object.assign(target, { [field]: value ?? undefined });
}

function sourcesOf(copy: Snapshot, key: string | undefined): Source[] {
  return copy.launch.sources.filter((source) => key === undefined || source.key === key);
}

function settingsOf(copy: Snapshot, key: string | undefined): LaunchSettings[] {
  return sourcesOf(copy, key).flatMap((source) => ifKnown(source.settings) ?? []);
}

function onSource<S extends Setting>(field: keyof LaunchSettings, empty?: unknown): Edit<S> {
  return (copy, { of, to }) => assign(settingsOf(copy, of), field, to ?? empty);
}

function onGroup<S extends Setting>(field: keyof Group, empty?: unknown): Edit<S> {
  return (copy, { to }) => assign([groupOf(copy)], field, to ?? empty);
}

function onDeploy<S extends Setting>(field: keyof Deploy): Edit<S> {
  return (copy, { to }) => assign([copy.deploy], field, to);
}

/** No call edits a running refresh. Its preferences stand in for those of the next one. */
function onRefresh<S extends Setting>(field: keyof RefreshPreferences, empty?: unknown): Edit<S> {
  return (copy, { to }) =>
    assign([copy.deploy?.refresh?.preferences, ifKnown(copy.refreshes)?.[0]?.preferences], field, to ?? empty);
}

function onVolume<S extends Setting>(field: keyof Volume): Edit<S> {
  return (copy, { of, device = '', to }) => {
    for (const { volumes } of settingsOf(copy, of)) {
      if (!volumes.some((volume) => volume.device === device)) volumes.push({ device });
      assign(
        volumes.filter((volume) => volume.device === device),
        field,
        to,
      );
    }
  };
}

const EDITS: { [S in Setting]: Edit<S> } = {
  instanceType: onSource('instanceType'),
  imageId: (copy, { of, to }) => {
    for (const source of sourcesOf(copy, of)) {
      if (source.overrideImage) source.overrideImage = to ?? undefined;
      else assign([ifKnown(source.settings)], 'imageId', to);
    }
  },
  keyName: onSource('keyName'),
  securityGroups: onSource('securityGroups', []),
  instanceProfile: onSource('instanceProfile'),
  ebsOptimized: onSource('ebsOptimized'),
  tenancy: onSource('tenancy'),
  hibernation: onSource('hibernation'),
  httpTokens: onSource('httpTokens'),
  metadataTags: onSource('metadataTags'),
  networkInterface: onSource('networkInterface'),
  capacityReservation: onSource('capacityReservation'),
  volumeSize: onVolume('size'),
  volumeKmsKey: onVolume('kmsKey'),
  deviceName: (copy, { of, from, to }) => {
    for (const { volumes } of settingsOf(copy, of)) {
      const index = volumes.findLastIndex(({ device }) => device === from);
      if (to !== null) assign([volumes[index]], 'device', to);
      else if (index >= 0) volumes.splice(index, 1);
    }
  },
  placementGroup: (copy, { of, to }) => {
    if (of === undefined) assign([groupOf(copy)], 'placementGroup', to);
    else assign(settingsOf(copy, of), 'placementGroup', to);
  },
  spotMaxPrice: (copy, { of, to }) => {
    if (of === undefined) assign([copy.launch.mixed], 'spotMaxPrice', to);
    else assign(settingsOf(copy, of), 'spotMaxPrice', to);
  },
  instanceTypes: (copy, { of, to }) => {
    copy.launch.mixed ??= {};
    assign(sourcesOf(copy, of), 'overrideTypes', to);
  },
  templateVersion: (copy, { of, to }) => {
    for (const source of sourcesOf(copy, of)) {
      source.ref.version = to ?? undefined;
      if (String(ifKnown(source.settings)?.version) !== to && copy.origin === 'account') source.settings = notRead;
    }
  },
  subnets: (copy, { to }) => {
    assign([groupOf(copy)], 'subnets', to ?? []);
    assign([groupOf(copy)], 'zones', distinct((to ?? []).map((id) => lookUp(copy.subnets, id)?.zone)));
  },
  availabilityZones: onGroup('zones', []),
  targetGroups: onGroup('targetGroups', []),
  loadBalancers: onGroup('loadBalancers', []),
  spotAllocationStrategy: (copy, { to }) => assign([copy.launch.mixed], 'spotAllocationStrategy', to),
  onDemandBase: (copy, { to }) => assign([copy.launch.mixed], 'onDemandBase', to),
  desiredCapacity: (copy, { to }) => {
    if (to !== null) assign([groupOf(copy)], 'desired', to);
    assign([copy.deploy], 'writesDesired', to !== null);
    assign([copy.deploy], 'sizeDrift', undefined);
  },
  maxSize: onGroup('max'),
  healthCheckType: (copy, { to }) => assign([groupOf(copy)], 'healthCheckTypes', (to ?? 'EC2').split(',')),
  gracePeriod: onGroup('gracePeriod'),
  instanceWarmup: onGroup('defaultWarmup'),
  suspendedProcesses: (copy, { to }) =>
    assign(
      [groupOf(copy)],
      'suspended',
      (to ?? []).map((process) => ({ process })),
    ),
  placementStrategy: (copy, { of, to }) => assign([lookUp(copy.placementGroups, of)], 'strategy', to),
  hookHeartbeat: (copy, { of, to }) =>
    assign(ifKnown(copy.hooks)?.filter(({ name }) => name === of) ?? [], 'heartbeat', to),
  checkpointDelay: onRefresh('checkpointDelay'),
  checkpointPercentages: onRefresh('checkpoints', []),
  minHealthyPercentage: onRefresh('minHealthy'),
  maxHealthyPercentage: onRefresh('maxHealthy'),
  autoRollback: onRefresh('autoRollback'),
  scaleInProtectedInstances: onRefresh('protectedInstances'),
  standbyInstances: onRefresh('standbyInstances'),
  refreshAlarms: onRefresh('alarms', []),
  capacityWait: (copy, { to }) => {
    // A live group does not show Terraform's wait, but the edited one would be known.
    copy.deploy = { tool: 'terraform', unresolved: [], ...copy.deploy, capacityWait: to ?? undefined };
  },
  signalTimeout: onDeploy('signalTimeout'),
  pauseTime: (copy, { to }) => assign([copy.deploy?.rollingUpdate], 'pauseTime', to),
  minInstancesInService: (copy, { to }) => assign([copy.deploy?.rollingUpdate], 'minInService', to),
};

function edit<S extends Setting>(copy: Snapshot, change: ChangeOf<S>): void {
  EDITS[change.setting](copy, change);
}

/** The snapshot as it would be after the changes, made at `now`. Earlier failures then belong to the past. */
export function applyChanges(snapshot: Snapshot, changes: readonly Change[], now: Instant): Snapshot {
  // Causes only read these, and they are most of a snapshot's size.
  const { activities, offerings, instanceTypes, ...editable } = snapshot;
  const copy: Snapshot = { ...structuredClone(editable), activities, offerings, instanceTypes };
  for (const change of changes) edit<Setting>(copy, change);
  copy.launch.changedAt = now;
  copy.observed.failures = [];
  return copy;
}
