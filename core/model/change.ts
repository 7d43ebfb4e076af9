/** Every setting that a fix can change, with the type of its value. Durations are in seconds. */
export interface SettingValues {
  // On a launch template or launch configuration. `of` is the source's key.
  instanceType: string;
  imageId: string;
  keyName: string;
  securityGroups: string[];
  instanceProfile: string;
  ebsOptimized: boolean;
  tenancy: string;
  hibernation: boolean;
  httpTokens: string;
  metadataTags: string;
  networkInterface: string;
  capacityReservation: string;
  /** Takes `device`. In GiB. */
  volumeSize: number;
  /** Takes `device`. */
  volumeKmsKey: string;
  /** The name of one block device mapping; null removes the mapping. */
  deviceName: string;

  // On the source when `of` is set, else on the group.
  placementGroup: string;
  spotMaxPrice: string;

  // On the group, about the source that `of` names.
  /** The overrides of a mixed instances policy. A group without a policy gets one. */
  instanceTypes: string[];
  templateVersion: string;

  // On the group.
  subnets: string[];
  availabilityZones: string[];
  targetGroups: string[];
  loadBalancers: string[];
  spotAllocationStrategy: string;
  onDemandBase: number;
  desiredCapacity: number;
  maxSize: number;
  healthCheckType: string;
  gracePeriod: number;
  /** The group's default instance warm-up. */
  instanceWarmup: number;
  suspendedProcesses: string[];

  // On the placement group or lifecycle hook that `of` names.
  placementStrategy: string;
  hookHeartbeat: number;

  // On the next instance refresh.
  checkpointDelay: number;
  checkpointPercentages: number[];
  minHealthyPercentage: number;
  maxHealthyPercentage: number;
  autoRollback: boolean;
  scaleInProtectedInstances: string;
  standbyInstances: string;
  refreshAlarms: string[];

  // In the deploy tool.
  capacityWait: number;
  signalTimeout: number;
  pauseTime: number;
  minInstancesInService: number;
}

export type Setting = keyof SettingValues;

export interface ChangeOf<S extends Setting> {
  setting: S;
  /** null: not set, or not known. */
  from: SettingValues[S] | null;
  /** null: remove the setting. */
  to: SettingValues[S] | null;
  /** The launch source, placement group or hook that holds the setting. */
  of?: string;
  device?: string;
}

export type Change = { [S in Setting]: ChangeOf<S> }[Setting];
