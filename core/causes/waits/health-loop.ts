import { ifKnown } from '../../model/fact.js';
import { distinct, groupBy } from '../../model/lists.js';
import type { Snapshot } from '../../model/snapshot.js';
import { type Instant, MINUTE } from '../../model/time.js';
import { clockTime, counted, duration } from '../../text/words.js';
import { launchesByInstance, type Replacement } from '../../timing/replacements.js';

/** Three, of which one replaced another. One bad batch that was replaced once is no loop. */
export function isLoop(replaced: readonly Replacement[]): boolean {
  const first = replaced.at(-1)?.at ?? 0;
  // The new instance can be launched just before the old one is taken out.
  const isSuccessor = ({ launch, at }: Replacement): boolean =>
    launch.startedAt >= first - MINUTE && at > first + MINUTE;
  return replaced.length >= 3 && replaced.some(isSuccessor);
}

/** When the newest instance that has been seen healthy was launched, or 0. */
export function lastHealthyLaunch(snapshot: Snapshot): Instant {
  const launches = launchesByInstance(snapshot);
  const targets = Object.values(snapshot.targetHealth).flatMap((fact) => ifKnown(fact) ?? []);
  const healthyNow = [...groupBy(targets, ({ instanceId }) => instanceId)]
    .filter(([, own]) => own.every(({ state }) => state === 'healthy'))
    .map(([id]) => id);
  const healthyOnce = snapshot.observed.health.filter(({ firstHealthyAt }) => firstHealthyAt !== undefined);
  return [...healthyNow, ...healthyOnce.map(({ instanceId }) => instanceId)].reduce(
    (latest, id) => Math.max(latest, launches.get(id)?.startedAt ?? 0),
    0,
  );
}

export function replacedText(replaced: readonly Replacement[], now: Instant): string {
  const lives = replaced.map(({ lived }) => lived);
  const span = distinct([Math.min(...lives), Math.max(...lives)].map(duration)).join(' to ');
  const since = clockTime(replaced.at(-1)?.at ?? now, now);
  return `Health checks have replaced ${counted(replaced.length, 'new instance')} since ${since}, each after ${span} in service.`;
}
