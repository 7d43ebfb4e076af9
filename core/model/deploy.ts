import type { Setting } from './change.js';
import type { Tool } from './dialect.js';
import type { RefreshPreferences } from './refresh.js';
import type { Fields } from './setting-fields.js';

/** What only a plan or a template can tell: AWS stores none of it on the group. Durations are in seconds. */
export interface Deploy extends Fields<'deploy'> {
  tool: Tool;
  /** Settings that are written but whose value could not be resolved. Causes must not judge them. */
  unresolved: Setting[];
  /** Whether this deploy makes the group. A template alone does not show that. */
  createsGroup?: boolean;
  /** Whether Terraform also waits for instances to be healthy behind the load balancer. */
  waitsForLoadBalancer?: boolean;
  rollingUpdate?: Fields<'rollingUpdate'> & { waitsForSignals: boolean };
  replacingUpdate?: boolean;
  /** The refresh that a change starts: an `instance_refresh` block or an AutoScalingInstanceRefresh policy. */
  refresh?: { strategy?: string; preferences: RefreshPreferences };
  /** The refresh's alarms that this same deploy creates. */
  newAlarms?: string[];
  /** Whether the code writes a desired capacity. */
  writesDesired?: boolean;
  /** Set when the live size has left the one last applied: `applied`, then `live`, and the plan makes it `planned`. */
  sizeDrift?: { applied: number; live: number; planned: number };
}
