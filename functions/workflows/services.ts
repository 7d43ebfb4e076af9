import type { Account } from '../../account/account.js';
import type { NamedGroups } from '../../account/live/named-groups.js';
import type { Look } from '../../account/look.js';
import type { RaiseReads } from '../../account/raise-wait.js';
import type { Tuner } from '../../account/tuner.js';
import type { Instant } from '../../core/model/time.js';
import type { Config, METRICS } from '../../core/stack/config.js';
import type { Outlets } from '../aws/outlets.js';
import type { Table } from '../aws/table.js';

/** Logs and metrics. Nothing of a message's body or of an account's answers is given to it, only names and causes. */
export interface Monitor {
  count(metric: keyof typeof METRICS): void;
  looked(look: Look): void;
  failed(what: string, error: unknown): void;
  /** Called at the end of each invocation. */
  flush(): void;
}

/** All that a workflow touches. The Lambdas pass AWS; `replay` and the tests pass stand-ins. */
export interface Services<Used extends keyof Outlets = keyof Outlets, Reads extends keyof Account = keyof Account> {
  config: Config;
  account: Pick<Account, Reads>;
  table: Table;
  outlets: Pick<Outlets, Used>;
  monitor: Monitor;
  clock(): Instant;
}

export type ExamineServices = Services<'mail' | 'chat' | 'events' | 'tune' | 'deadLetter'> & {
  namedGroups: NamedGroups;
};
export type SweepServices = Services<'mail' | 'chat' | 'queue' | 'backlog', 'AutoScalingGroups' | 'InstanceRefreshes'>;
export type TuneServices = Omit<Services<never, RaiseReads>, 'outlets'> & { tuner: Tuner };
