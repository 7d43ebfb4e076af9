import type { Refresh } from '../../model/refresh.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { type Instant, SECOND } from '../../model/time.js';
import { clockTime, counted, duration } from '../../text/words.js';
import type { Cause, Finding } from '../cause.js';
import { INSTANCE } from '../shared/patterns.js';
import { runningRefresh } from './episodes.js';
import type { Tracked } from './history.js';
import { isHeld } from './holds.js';
import { activitiesDuring, announcedPause, BAKE_LEFT, bakeEnd, pauseOf, warmupOf } from './pace.js';
import { diagnoseFix } from './refresh-fixes.js';
import { atPercent, atTime, checkpointWords, fleetSentences, pauseSentences, refreshFacts } from './sentences.js';

/** What each of AWS's reasons waits for. One condition comes under several headlines, so conditions are first. */
const WAITS: [RegExp, string][] = [
  [
    /is warming up|to warm up/i,
    'A new instance is warming up. The refresh continues when the warm-up time has passed.',
  ],
  [
    /insufficient data/i,
    'An instance has no health result yet. EC2 status checks take a few minutes. Load balancer checks can take the whole grace period.',
  ],
  [/terminating/i, 'An old instance is shutting down, after connection draining and any termination hook.'],
  [/\bbak(?:e|ing)\b/i, 'Every instance is replaced. The refresh ends when its bake time has passed.'],
  [/checkpoint/i, 'It continues after the checkpoint delay, which is 3600 s unless one is set.'],
];

function waitSentences(reason = ''): string[] {
  const sentence = WAITS.find(([pattern]) => pattern.test(reason))?.[1];
  return sentence ? [sentence] : [];
}

function warmupSentences(snapshot: Snapshot, refresh: Refresh, now: Instant): string[] {
  const launch = activitiesDuring(snapshot, refresh).find(
    ({ kind, endedAt }) => kind === 'launch' && endedAt !== undefined,
  );
  const until = (launch?.endedAt ?? 0) + warmupOf(snapshot, refresh.preferences) * SECOND;
  return until > now ? [`The newest instance finishes its warmup by ${clockTime(until, now)}.`] : [];
}

function orderSentence(snapshot: Snapshot, { preferences }: Refresh): string {
  const policy = groupOf(snapshot)?.maintenancePolicy;
  const { minHealthy = policy?.minHealthy ?? 90, maxHealthy = policy?.maxHealthy ?? 100 } = preferences;
  if (minHealthy >= 100)
    return 'It launches before it terminates, so the group can be above its desired capacity for a while.';
  return `The group can be ${maxHealthy > 100 ? 'above or below' : 'below'} its desired capacity for a while.`;
}

function stageOf(snapshot: Snapshot, refresh: Tracked, now: Instant): Pick<Finding, 'headline' | 'evidence'> {
  const pause = pauseOf(snapshot, refresh, now);
  if (pause) {
    return {
      headline: `the refresh is paused at ${checkpointWords(pause)} until ${clockTime(pause.until, now)}`,
      evidence: pauseSentences(snapshot, refresh, pause, now),
    };
  }
  if (refresh.status === 'Baking') {
    const until = bakeEnd(refresh, now);
    const { bakeTime } = refresh.preferences;
    return {
      headline: `the refresh is baking${until === undefined ? '' : ` until ${clockTime(until, now)}`}`,
      evidence: [
        `Refresh ${refresh.id} has replaced its instances. It ends after its bake time${bakeTime ? ` of ${bakeTime} s` : ''}.`,
      ],
    };
  }
  if (refresh.status === 'Pending') {
    return { headline: 'a refresh is about to start', evidence: [`Refresh ${refresh.id} is pending.`] };
  }
  const left = refresh.instancesToUpdate ? ` and has ${counted(refresh.instancesToUpdate, 'instance')} left` : '';
  return {
    headline: `a refresh is running${atPercent(refresh.percentage)}`,
    evidence: [
      `Refresh ${refresh.id} started${atTime(refresh.startedAt, now)}${left}.`,
      ...waitSentences(refresh.reason),
      ...warmupSentences(snapshot, refresh, now),
      ...(refresh.eventsOnly || refresh.strategy === 'ReplaceRootVolume' ? [] : [orderSentence(snapshot, refresh)]),
    ],
  };
}

function milestoneOf(refresh: Tracked): string {
  if (refresh.status === 'Baking') return 'baking';
  const pause = announcedPause(refresh);
  return pause ? `checkpoint ${pause.checkpoint ?? pause.until}` : 'started';
}

export const refreshInProgress = {
  id: 'refresh-in-progress',
  outlook: 'may-clear',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      'An instance refresh is in a normal wait: warmup, health data, termination, a checkpoint or bake time. Its percentage can be under a checkpoint that it has reached, because an instance counts only after its warmup.',
    confirm: "The refresh's status and reason are read, and its events give the time at which a pause ends.",
    fix: 'None is needed. `diagnose GROUP --wait` follows the refresh until it finishes.',
  },
  wrappers: [
    /Waiting for (?:remaining instances to be|instances to warm|terminating instances|bake time|(?:the )?checkpoint)/i,
    /Waiting for [\w -]{1,80} before continuing\. ?For example/i,
    /\b(?:i-)?[0-9a-f]{8,17} is (?:warming up|terminating)\b/i,
    /insufficient data to evaluate its health/i,
    /Instance Refresh (?:Started|Checkpoint Reached)\b/i,
    BAKE_LEFT,
  ],
  values: [INSTANCE],

  inspect(snapshot, now) {
    const running = runningRefresh(snapshot, now);
    if (!running || running.backwards || running.refresh.status === 'Cancelling') return undefined;
    if (isHeld(snapshot, running, now)) return undefined;
    const { refresh } = running;
    const { headline, evidence } = stageOf(snapshot, refresh, now);
    return {
      ...refreshFacts(snapshot, refresh),
      headline,
      evidence: [...evidence, ...fleetSentences(snapshot, refresh)],
      fixes: [],
      severity: 'info',
      mail: 'progress',
      key: `${refresh.id} ${milestoneOf(refresh)}`,
      awsSaid: refresh.reason,
    };
  },

  explain({ message, values }) {
    const left = values.secondsLeft ? [`${duration(Number(values.secondsLeft))} of bake time were left.`] : [];
    return {
      headline: 'an instance refresh is in a normal wait',
      evidence: [...waitSentences(message), ...left, 'This text reports no fault.'],
      fixes: [diagnoseFix('Follow the refresh. This stops as soon as waiting cannot help.', { wait: true })],
      severity: 'info',
    };
  },
} satisfies Cause;
