import type { Change } from '../../model/change.js';
import { entryOf } from '../../model/change.js';
import { toolOf } from '../../model/dialect.js';
import { capacityOf, type Hook, isCodeDeployHook, isStuck } from '../../model/group.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { quoted } from '../../text/words.js';
import { BOOT_ALLOWANCE, capacityWait, signalWait, TERRAFORM_DEFAULT_WAIT } from '../../timing/deploy-waits.js';
import { type LaunchHistory, launchHistory, launchHooks } from '../../timing/launch-history.js';
import { summaryText } from '../../timing/statistics.js';
import type { Cause, FixDraft } from '../cause.js';
import { completeHookFix, heldTooLong } from './held-instances.js';
import { lateHooks } from './hook-misses-first-launch.js';
import { isUnresolved } from './unresolved.js';

interface DeployWait {
  setting: 'capacityWait' | 'signalTimeout' | 'pauseTime';
  seconds: number;
}

const WAITERS = {
  capacityWait: 'Terraform',
  signalTimeout: 'CreationPolicy',
  pauseTime: 'PauseTime',
};
const DEFAULT_PAUSE = 300;

/** The waits that are on, shortest first. AWS does not store them, so a live group is held to Terraform's default. */
function deployWaits(snapshot: Snapshot): DeployWait[] {
  const { deploy, origin, dialect } = snapshot;
  if (origin === 'account' && !deploy)
    return toolOf(dialect) === entryOf('capacityWait').tool
      ? [{ setting: 'capacityWait', seconds: TERRAFORM_DEFAULT_WAIT }]
      : [];
  const rolling = deploy?.replacingUpdate ? undefined : deploy?.rollingUpdate;
  const waits: DeployWait[] = [
    {
      setting: 'capacityWait',
      seconds: deploy?.tool === 'terraform' ? (deploy.capacityWait ?? TERRAFORM_DEFAULT_WAIT) : 0,
    },
    { setting: 'signalTimeout', seconds: deploy?.signalTimeout ?? 0 },
    { setting: 'pauseTime', seconds: rolling?.waitsForSignals ? (rolling.pauseTime ?? DEFAULT_PAUSE) : 0 },
  ];
  return waits
    .filter(({ setting, seconds }) => seconds > 0 && !isUnresolved(snapshot, setting))
    .sort((a, b) => a.seconds - b.seconds);
}

function longerWaitFix(snapshot: Snapshot, history: LaunchHistory, waits: DeployWait[], now: Instant): FixDraft[] {
  const live = snapshot.origin === 'account';
  const changes = waits.flatMap(({ setting, seconds }): Change[] => {
    const { recommended: to } =
      setting === 'capacityWait' ? capacityWait(snapshot, history, now) : signalWait(setting, snapshot, history, now);
    return to === null ? [] : [{ setting, from: live ? null : seconds, to }];
  });
  if (!changes[0]) return [];
  return [{ summary: `Let the deploy wait ${changes[0].to} s.`, changes }];
}

function shorterHookFix(hooks: readonly Hook[], wait: number, { summary }: LaunchHistory): FixDraft[] {
  const to = wait - BOOT_ALLOWANCE;
  if (to < 120 || (summary?.max ?? 0) > to || hooks.some(isCodeDeployHook)) return [];
  return [
    {
      summary: `If the hook's work always finishes within ${to} s, shorten its timeout to that.`,
      changes: hooks
        .filter(({ heartbeat }) => heartbeat > to)
        .map(({ name, heartbeat }) => ({ setting: 'hookHeartbeat', of: name, from: heartbeat, to })),
    },
  ];
}

export const hookOutlastsWait = {
  id: 'hook-outlasts-wait',
  outlook: 'needs-change',
  traits: [],
  doc: {
    meaning:
      'A launch hook can hold an instance for longer than the deploy waits. The deploy then times out with no reason while the instance is still starting.',
    confirm:
      "The hook's timeout is compared with `wait_for_capacity_timeout`, or with CloudFormation's signal timeout and pause time. A live group is compared with Terraform's default, unless its launches finish in much less time.",
    fix: 'Make the deploy wait longer than the hook, or shorten the hook. Make sure that something completes it.',
  },

  inspect(snapshot, now) {
    const group = groupOf(snapshot);
    // The deploy of a new group does not wait for a hook that is made after it.
    const skipped = snapshot.deploy?.createsGroup ? lateHooks(snapshot) : [];
    const hooks = launchHooks(snapshot).filter((one) => !skipped.includes(one));
    const [hook] = hooks;
    if (!group || !hook || isUnresolved(snapshot, 'hookHeartbeat')) return undefined;
    const waits = deployWaits(snapshot).filter(({ seconds }) => hook.heartbeat > seconds);
    const [wait] = waits;
    const sizeKnown = (group.desired ?? group.min) !== undefined && !isUnresolved(snapshot, 'desiredCapacity');
    if (!wait || (sizeKnown && capacityOf(group).desired === 0)) return undefined;
    const history = launchHistory(snapshot, now);
    const { untilInService: summary, neverCompleted } = history;
    if (summary && !history.timesOutLately && 1.5 * summary.max <= wait.seconds) return undefined;

    const live = snapshot.origin === 'account';
    const troubled = isStuck(group) || neverCompleted || heldTooLong(snapshot, history, now).length > 0;
    const waiter = live ? "Terraform's default is" : `${WAITERS[wait.setting]} waits`;
    return {
      headline: `launch hook ${quoted(hook.name)} can hold each instance for ${hook.heartbeat} s; ${waiter} ${wait.seconds} s`,
      evidence: [
        'If the hook is completed late, or never, the deploy times out and does not say why.',
        ...(summary ? [`Launches so far: ${summaryText(summary)}.`] : []),
      ],
      facts: { hook: hook.name, heartbeat: hook.heartbeat, wait: wait.seconds },
      basis: live ? 'suspected' : 'confirmed',
      // The owner of a group that runs well may have raised the wait already.
      severity: live && !troubled ? 'info' : 'warning',
      mail: 'advice',
      fixes: neverCompleted
        ? [completeHookFix(snapshot.subject, neverCompleted.hook)]
        : [
            ...longerWaitFix(snapshot, history, waits, now),
            ...shorterHookFix(hooks, wait.seconds, history),
            { summary: `Change nothing if something always completes the hook in much less than ${wait.seconds} s.` },
          ],
    };
  },
} satisfies Cause;
