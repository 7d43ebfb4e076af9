// How the fixes of one group's notes get in each other's way.
import { isLaunchSeen } from '../dialects/aws-cli-policy.js';
import { ownerOf, placeIn } from '../dialects/edit.js';
import type { Change } from '../model/change.js';
import { groupBy } from '../model/lists.js';
import type { Snapshot } from '../model/snapshot.js';
import type { FixPlan } from './plan.js';

function keyOf({ setting, of, device, networkInterface }: Change): string {
  return JSON.stringify([setting, of, device, networkInterface]);
}

/** What a command replaces whole to make the change. A template's new version is named in the group's launch. */
function partOf(change: Change, snapshot: Snapshot): string {
  const place = placeIn(snapshot, change);
  const isLaunch = ['template', 'configuration'].includes(ownerOf(change, snapshot).owner);
  if (isLaunch || place === 'source' || place === 'distribution') return 'launch';
  return place === 'refresh' ? place : keyOf(change);
}

/** The earlier changes that a command for these would undo. */
function overlapping(earlier: readonly Change[], changes: readonly Change[], snapshot: Snapshot): Change[] {
  const parts = changes.map((change) => partOf(change, snapshot));
  return earlier.filter((change) => parts.includes(partOf(change, snapshot)));
}

export function isAmong(change: Change, others: readonly Change[]): boolean {
  return others.some((other) => JSON.stringify(other) === JSON.stringify(change));
}

const TYPE_SETTINGS = ['instanceType', 'instanceTypes'];

/** Whether the two cannot both be followed as they are written. Another version has other settings. */
export function conflict(one: Change, other: Change, snapshot: Snapshot): boolean {
  if (keyOf(one) === keyOf(other)) return true;
  if (one.of !== other.of || partOf(one, snapshot) !== partOf(other, snapshot)) return false;
  const settings = [one.setting, other.setting];
  return settings.includes('templateVersion') || settings.every((setting) => TYPE_SETTINGS.includes(setting));
}

/** A command sets the end state, so it carries the earlier changes to the same part with it. */
export function withEarlierChanges({ changes, earlier, base }: FixPlan): Change[] {
  const all = [...overlapping(earlier, changes, base), ...changes];
  return [...groupBy(all, keyOf).values()].map((same) => ({ ...same.at(-1), from: same[0].from }) as Change);
}

/** Whether its command undoes that of another fix of the note, when a reader may well run both. */
export function undoesPolicyOf(plan: FixPlan, other: FixPlan): boolean {
  const { base } = plan;
  const ofPolicy = ({ changes }: FixPlan): Change[] =>
    changes.filter((change) => change.setting === 'instanceTypes' || placeIn(base, change) === 'distribution');
  const [own, others] = [ofPolicy(plan), ofPolicy(other)];
  if (own.length === 0 || others.length === 0 || plan.managerEffects || !isLaunchSeen(base)) return false;
  return !own.some((one) => others.some((change) => conflict(one, change, base)));
}
