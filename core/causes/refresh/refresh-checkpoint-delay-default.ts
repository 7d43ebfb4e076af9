import type { RefreshPreferences } from '../../model/refresh.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Instant } from '../../model/time.js';
import { clockTime, duration, listed } from '../../text/words.js';
import type { Cause, Finding, FixDraft } from '../cause.js';
import { runningRefresh } from './episodes.js';
import { DEFAULT_CHECKPOINT_DELAY, delayOf, pauseOf, warmupOf } from './pace.js';
import { preferenceFix } from './refresh-fixes.js';
import { checkpointWords, pauseSentences, refreshFacts } from './sentences.js';

const HEADLINE = 'the refresh pauses for an hour at each checkpoint';
const DEFAULT_SENTENCE = `AWS waits ${DEFAULT_CHECKPOINT_DELAY} s at a checkpoint when no delay is given.`;

/** AWS does not say whether the delay follows the last checkpoint too, so that one is not counted. */
function pausesOf({ checkpoints }: RefreshPreferences): number[] {
  return checkpoints.slice(0, -1);
}

function totalSentence(pauses: number[]): string {
  const total = duration(pauses.length * DEFAULT_CHECKPOINT_DELAY);
  const places = listed(pauses.map((percentage) => `${percentage}%`));
  const skips = pauses.length > 1 ? ' A small group can skip some.' : '';
  return `Each refresh pauses at ${places}, which adds ${total} in all.${skips}`;
}

function delayFix(snapshot: Snapshot, preferences?: RefreshPreferences): FixDraft {
  // A pause shorter than the warm-up ends before the new instances have shown anything.
  const warmup = preferences ? warmupOf(snapshot, preferences) : 0;
  const to = warmup > 300 && warmup < DEFAULT_CHECKPOINT_DELAY ? warmup : 300;
  return preferenceFix(snapshot, `Set a checkpoint delay, such as ${to} s. Leave your alarms enough time to fire.`, [
    { setting: 'checkpointDelay', from: null, to },
  ]);
}

function beforeDeploy(snapshot: Snapshot): Finding | undefined {
  const { refresh, unresolved = [] } = snapshot.deploy ?? {};
  if (!refresh || refresh.preferences.checkpointDelay !== undefined) return undefined;
  if (unresolved.includes('checkpointDelay') || unresolved.includes('checkpointPercentages')) return undefined;
  const pauses = pausesOf(refresh.preferences);
  if (pauses.length === 0) return undefined;
  return {
    headline: 'the refresh will pause for an hour at each checkpoint',
    evidence: [`It has checkpoints and no checkpoint delay. ${DEFAULT_SENTENCE}`, totalSentence(pauses)],
    facts: { checkpoints: refresh.preferences.checkpoints, totalSeconds: pauses.length * DEFAULT_CHECKPOINT_DELAY },
    fixes: [delayFix(snapshot, refresh.preferences)],
    severity: 'warning',
    mail: 'advice',
  };
}

function whileRunning(snapshot: Snapshot, now: Instant): Finding | undefined {
  const running = runningRefresh(snapshot, now);
  if (!running || !['Pending', 'InProgress'].includes(running.refresh.status)) return undefined;
  const { refresh, key, backwards } = running;
  const pause = pauseOf(snapshot, refresh, now);
  const pauses = refresh.eventsOnly ? [] : pausesOf(refresh.preferences);
  if (delayOf(refresh.preferences) !== DEFAULT_CHECKPOINT_DELAY || (!pause && pauses.length === 0)) return undefined;
  const { facts, basis, notChecked } = refreshFacts(snapshot, refresh);
  const fix = delayFix(snapshot, refresh.preferences);
  return {
    headline: pause
      ? `the refresh is paused for an hour at ${checkpointWords(pause)}, until ${clockTime(pause.until, now)}`
      : HEADLINE,
    evidence: [
      ...(pause ? pauseSentences(snapshot, refresh, pause, now) : []),
      DEFAULT_SENTENCE,
      ...(pauses.length > 0 ? [totalSentence(pauses)] : []),
    ],
    facts: {
      ...facts,
      checkpoints: refresh.preferences.checkpoints,
      totalSeconds: pauses.length > 0 ? pauses.length * DEFAULT_CHECKPOINT_DELAY : undefined,
      resumesAt: pause && new Date(pause.until).toISOString(),
    },
    // Preferences that were not read cannot be tried on a copy.
    fixes: [refresh.eventsOnly ? { summary: fix.summary } : fix],
    basis: pause?.announced === false ? 'suspected' : basis,
    notChecked,
    outlook: 'may-clear',
    severity: 'warning',
    // A stack's rollback is part of an incident that has had its mail.
    mail: pause && !backwards ? 'once' : 'advice',
    key: `${key} pause`,
  };
}

export const refreshCheckpointDelayDefault = {
  id: 'refresh-checkpoint-delay-default',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning: 'A refresh with checkpoints and no delay pauses for 3600 s at each one. It looks stuck, but it is not.',
    confirm:
      'The code sets checkpoints but no delay. On a live group the delay is exactly 3600 s; AWS does not show whether someone chose that.',
    fix: 'Set a checkpoint delay for the next refresh. If you want the hour, add this cause to the tag `asg-guardrail:ignore`.',
  },
  wrappers: [/\bCheckpointDelay\\?"? ?[:=] ?\\?"?3600\b/i],

  inspect: (snapshot, now) => beforeDeploy(snapshot) ?? whileRunning(snapshot, now),

  explain: (_said, snapshot) => ({
    headline: HEADLINE,
    evidence: [DEFAULT_SENTENCE, 'The refresh is not stuck. It continues by itself after each pause.'],
    fixes: [delayFix(snapshot)],
    outlook: 'may-clear',
    severity: 'warning',
  }),
} satisfies Cause;
