import { ifKnown } from '../../model/fact.js';
import type { Hook } from '../../model/group.js';
import type { Snapshot } from '../../model/snapshot.js';
import { secondsBetween } from '../../model/time.js';
import { awsCommand, guardrailCommand } from '../../text/quote.js';
import { capitalised, counted, listed, quoted } from '../../text/words.js';
import type { Cause, FixDraft } from '../cause.js';
import { isCodeDeployHook, launchHookLabel } from '../shared/hooks.js';
import { goBackFix } from '../shared/last-good.js';
import { INSTANCE } from '../shared/patterns.js';
import { LAUNCH_FAULT } from '../traits.js';
import { consoleFix, finishedLaunches, newestLostInstance, outlookOf } from './lost-instances.js';

/** A launch that worked and took this share of the timeout shows that others may only have been slower. */
const CLOSE_CALL = 0.8;

/** What the launches that worked say about whether more time would help. */
function timeoutAdvice(snapshot: Snapshot, hook: Hook | undefined): { evidence: string[]; fixes: FixDraft[] } {
  if (!hook || snapshot.activities.state !== 'known') {
    return {
      evidence: ['A longer timeout helps only if the work was still running when the hook timed out.'],
      fixes: [],
    };
  }
  const took = finishedLaunches(snapshot).flatMap(({ status, startedAt, endedAt }) =>
    status === 'Successful' && endedAt !== undefined ? [secondsBetween(startedAt, endedAt)] : [],
  );
  if (took.length === 0) {
    return {
      evidence: ['No recent launch has passed the hook, so nothing shows that more time would help.'],
      fixes: [],
    };
  }
  const longest = Math.max(...took);
  const seen = `${counted(took.length, 'launch', 'launches')} that worked took up to ${longest} s`;
  if (longest < hook.heartbeat * CLOSE_CALL) {
    return { evidence: [`${seen}, so more time is unlikely to help.`], fixes: [] };
  }
  const summary = "Calculate a longer timeout from this group's own launches.";
  return {
    evidence: [`${seen}, so a slow launch can time out.`],
    fixes: [{ summary, snippet: guardrailCommand(snapshot.subject, 'tune') }],
  };
}

function codeDeployFix({ subject }: Snapshot): FixDraft {
  return {
    summary: 'CodeDeploy owns this hook, and abandons an instance when its deployment fails. Find that deployment.',
    snippet: awsCommand(subject, 'deploy list-deployments', { 'include-only-statuses': 'Failed', 'max-items': 5 }),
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
      "The group's launch hooks are read. For a timeout, the launches that worked show whether more time would help.",
    fix: 'Fix the boot script, handler or CodeDeploy deployment that should complete the hook. Raise the timeout only if successful launches come close to it.',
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
    const time = timedOut ? timeoutAdvice(snapshot, hook) : { evidence: [], fixes: [] };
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
        ...(hooks?.some(isCodeDeployHook) ? [codeDeployFix(snapshot)] : []),
        consoleFix(snapshot, instanceId, lookFor),
      ],
    };
  },
} satisfies Cause;
