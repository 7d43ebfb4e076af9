import type { Cause } from '../cause.js';
import { instanceTerminatedAtBoot } from './instance-terminated-at-boot.js';
import { lifecycleHookAbandoned } from './lifecycle-hook-abandoned.js';

export const bootCauses: Cause[] = [lifecycleHookAbandoned, instanceTerminatedAtBoot];
