import type { Cause } from '../cause.js';
import { capacityWaitExactCount } from './capacity-wait-exact-count.js';
import { capacityWaitLoadBalancer } from './capacity-wait-load-balancer.js';
import { capacityWaitTimeout } from './capacity-wait-timeout.js';
import { elbCheckWithoutLoadBalancer } from './elb-check-without-load-balancer.js';
import { gracePeriodTooShort } from './grace-period-too-short.js';
import { hookOutlastsWait } from './hook-outlasts-wait.js';
import { instancesNeverHealthy } from './instances-never-healthy.js';
import { launchesSuspended } from './launches-suspended.js';
import { lifecycleHookStalled } from './lifecycle-hook-stalled.js';
import { rollingUpdateInvalid } from './rolling-update-invalid.js';
import { signalFailure } from './signal-failure.js';
import { signalTimeout } from './signal-timeout.js';

export const waitCauses: Cause[] = [
  launchesSuspended,
  lifecycleHookStalled,
  instancesNeverHealthy,
  gracePeriodTooShort,
  signalFailure,
  rollingUpdateInvalid,
  capacityWaitExactCount,
  capacityWaitLoadBalancer,
  signalTimeout,
  capacityWaitTimeout,
  hookOutlastsWait,
  elbCheckWithoutLoadBalancer,
];
