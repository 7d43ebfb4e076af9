import { aws } from '../../model/action.js';
import { ifKnown } from '../../model/fact.js';
import { entersWarmPool, type Hook, isCodeDeployHook, leavesWarmPool } from '../../model/group.js';
import type { Snapshot } from '../../model/snapshot.js';
import { capitalised, counted, listed, quoted } from '../../text/words.js';
import { exactSeconds } from '../../timing/launch-history.js';
import { launchTimes } from '../../timing/warm-up.js';
import type { Cause, Finding, FixDraft, Said } from '../cause.js';
import { EVERY_BOOT_FIX, launchHookLabel } from '../shared/hooks.js';
import { goBackFix } from '../shared/last-good.js';
import { INSTANCE } from '../shared/patterns.js';
import { LAUNCH_FAULT } from '../traits.js';
import { consoleFix, finishedLaunches, lostLaunch, newestLostInstance, outlookOf } from './lost-instances.js';

/** A launch that worked and took this share of the timeout shows that others may only have been slower. */
const CLOSE_CALL = 0.8;

const CODE_DEPLOY_TIMEOUT =
  'CodeDeploy sends a heartbeat every five minutes while it deploys, so this is not slow work. It reached a limit or was throttled, or the hook is left over from a deleted deployment group.';

/** What the launches that worked say about whether more time would help. */
function timeoutAdvice(said: Said, snapshot: Snapshot, hook: Hook | undefined): Pick<Finding, 'evidence' | 'fixes'> {
  if (hook && isCodeDeployHook(hook)) {
    const summary = 'See whether a deployment group still lists this hook. If none does, remove the hook.';
    return { evidence: [CODE_DEPLOY_TIMEOUT], fixes: [{ summary, advises: 'hookHeartbeat' }] };
  }
  const lost = lostLaunch(said, snapshot);
  const fromPool = lost !== undefined && leavesWarmPool(lost);
  const worked = finishedLaunches(snapshot).filter(({ status, endedAt }) => status === 'Successful' && endedAt);
  // A first boot and a start from the warm pool do different work.
  const alike = worked.filter((launch) => leavesWarmPool(launch) === fromPool);
  if (fromPool && alike.length === 0 && worked.some(entersWarmPool)) {
    const evidence = ['Instances pass the hook on their way into the warm pool, and time out when they leave it.'];
    return { evidence, fixes: [EVERY_BOOT_FIX] };
  }
  if (!hook || snapshot.activities.state !== 'known') {
    return {
      evidence: ['A longer timeout helps only if the work was still running when the hook timed out.'],
      fixes: [],
    };
  }
  if (alike.length === 0) {
    return {
      evidence: ['No recent launch has passed the hook, so nothing shows that more time would help.'],
      fixes: [],
    };
  }
  const times = launchTimes(snapshot, alike);
  const upTo = (took: number[]): string =>
    `${counted(took.length, 'launch', 'launches')} that worked took up to ${Math.max(...took)} s`;
  const isClose = (seconds: number): boolean => seconds >= hook.heartbeat * CLOSE_CALL;
  const all = times.map(({ seconds }) => seconds);
  if (!all.some(isClose)) return { evidence: [`${upTo(all)}, so more time is unlikely to help.`], fixes: [] };
  const exact = exactSeconds(times);
  if (!exact.some(isClose)) {
    return { evidence: [`${upTo(all)}. That can include warm-up, so it does not show slow work.`], fixes: [] };
  }
  const summary = "Calculate a longer timeout from this group's own launches.";
  return {
    evidence: [`${upTo(exact)}, so a slow launch can time out.`],
    fixes: [{ summary, actions: [{ kind: 'guardrail', command: 'tune' }] }],
  };
}

function codeDeployFix(): FixDraft {
  return {
    summary: 'CodeDeploy owns this hook, and abandons an instance when its deployment fails. Find that deployment.',
    actions: [aws('deploy list-deployments', { 'include-only-statuses': 'Failed', 'max-items': 5 })],
  };
}

export const lifecycleHookAbandoned = {
  id: 'lifecycle-hook-abandoned',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['hook', 'result'],
  doc: {
    meaning:
      'The instance started, but a launch lifecycle hook ended with ABANDON, so Auto Scaling terminated it. Either the script or handler sent ABANDON, or nothing answered before the timeout.',
    confirm:
      "The group's launch hooks are read. For a timeout, the launches that worked show whether more time would help. Their warm-up is not counted.",
    fix: 'Fix the boot script, handler or CodeDeploy deployment that should complete the hook. With a warm pool, complete it on every boot. Raise the timeout only if successful launches come close to it, and never for a CodeDeploy hook.',
  },
  sentences: [
    /failed to complete (?:the )?user\W{0,3}s Lifecycle/i,
    /lifecycle action (?:with token ?\S{0,60} )?was abandoned/i,
    /lifecycle action completed with ABANDON/i,
    /was abandoned: Heartbeat/i,
  ],
  values: [/(?<result>Heartbeat Timeout|ABANDON(?= Result))/i, INSTANCE],

  explain(said, snapshot) {
    const result = said.values.result?.toLowerCase();
    const timedOut = result === 'heartbeat timeout';
    const hooks = ifKnown(snapshot.hooks)?.filter(
      ({ transition, defaultResult }) => transition === 'launching' && (!timedOut || defaultResult === 'ABANDON'),
    );
    if (hooks?.length === 0) return undefined;
    const names = hooks?.map(({ name }) => name) ?? [];
    const [hook] = hooks?.length === 1 ? hooks : [];
    const label = launchHookLabel(hook);
    const instanceId = newestLostInstance(said, snapshot);
    const time = timedOut ? timeoutAdvice(said, snapshot, hook) : { evidence: [], fixes: [] };
    const how = timedOut
      ? `Nothing completed ${label} within ${hook ? `its ${hook.heartbeat} s` : 'its timeout'}, so the instance was terminated.`
      : result
        ? `A script or handler answered ${label} with ABANDON. A longer timeout will not help.`
        : `${capitalised(label)} was answered with ABANDON, or was not answered in time.`;
    const lookFor = timedOut
      ? 'See where the boot script stops. It or a handler must call complete-lifecycle-action, and be allowed to.'
      : "See which step failed, in the instance's boot log or in the log of the hook's handler.";
    return {
      headline: timedOut
        ? `${label} timed out, and the new instance was terminated`
        : `${label} rejected the new instance`,
      evidence: [how, ...(names.length > 1 ? [`It is ${listed(names.map(quoted), 6, 'or')}.`] : []), ...time.evidence],
      facts: { hook: hook?.name, heartbeat: hook?.heartbeat, instanceId },
      basis: hooks && 'confirmed',
      outlook: outlookOf(said, snapshot),
      fixes: [
        ...goBackFix(snapshot, snapshot.launch.sources),
        ...time.fixes,
        ...(hooks?.some(isCodeDeployHook) ? [codeDeployFix()] : []),
        ...(timedOut && hook && isCodeDeployHook(hook) ? [] : [consoleFix(instanceId, lookFor)]),
      ],
    };
  },
} satisfies Cause;
