import type { Cause } from '../cause.js';
import { refreshAlarmNotReady } from './refresh-alarm-not-ready.js';
import { refreshAlarmTriggered } from './refresh-alarm-triggered.js';
import { refreshAlreadyRunning } from './refresh-already-running.js';
import { refreshBlockedByProtection } from './refresh-blocked-by-protection.js';
import { refreshCancelled } from './refresh-cancelled.js';
import { refreshCheckpointDelayDefault } from './refresh-checkpoint-delay-default.js';
import { refreshCheckpointsPartial } from './refresh-checkpoints-partial.js';
import { refreshFailed } from './refresh-failed.js';
import { refreshInProgress } from './refresh-in-progress.js';
import { refreshNeverTriggered } from './refresh-never-triggered.js';
import { refreshNotRunning } from './refresh-not-running.js';
import { refreshPreferencesInvalid } from './refresh-preferences-invalid.js';
import { refreshRollbackFailed } from './refresh-rollback-failed.js';
import { refreshRollbackSameVersion } from './refresh-rollback-same-version.js';
import { refreshRollbackUnavailable } from './refresh-rollback-unavailable.js';
import { refreshRolledBack } from './refresh-rolled-back.js';
import { refreshStalled } from './refresh-stalled.js';
import { refreshSucceeded } from './refresh-succeeded.js';

export const refreshCauses: Cause[] = [
  refreshBlockedByProtection,
  refreshRollbackFailed,
  refreshAlarmTriggered,
  refreshAlarmNotReady,
  refreshRollbackSameVersion,
  refreshFailed,
  refreshRolledBack,
  refreshStalled,
  refreshCancelled,
  refreshPreferencesInvalid,
  refreshRollbackUnavailable,
  refreshNeverTriggered,
  refreshCheckpointDelayDefault,
  refreshCheckpointsPartial,
  refreshAlreadyRunning,
  refreshNotRunning,
  refreshInProgress,
  refreshSucceeded,
];
