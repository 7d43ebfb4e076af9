// Writes a case's fix as the product does, and tells which fields differ after it was followed.
import { accountOf } from '../../../account/account.js';
import { gather } from '../../../account/gather/gather.js';
import { liveAccount } from '../../../account/live-account.js';
import { planOf } from '../../../core/fixes/plan.js';
import { writeFix } from '../../../core/fixes/write-fix.js';
import { MOTO_REGION } from '../support/moto.js';
import { GONE } from './cases.js';

/** A snippet needs only these. moto takes seconds to answer for instance types. */
const READS = ['AutoScalingGroups', 'LaunchTemplateVersions', 'LaunchConfigurations', 'InstanceRefreshes'];

export function snapshotOf(group) {
  const live = liveAccount();
  const account = accountOf(async (key, query) => (READS.includes(key) ? live[key](query) : []));
  return gather(account, { subject: { group, region: MOTO_REGION }, dialect: 'cli', now: Date.now() });
}

export function snippetOf({ changes, actions, misspell = (text) => text }, snapshot, dialect) {
  const { subject, launch, refreshes } = snapshot;
  const named = (value) => {
    if (value === '@main') return launch.sources[0].key;
    if (value === '@own') return launch.sources[1].key;
    return value === '@rack' ? `${subject.group}-rack` : value;
  };
  const draft = {
    summary: 'Follow this.',
    changes: changes.map((change) => ({ ...change, of: named(change.of), from: named(change.from) })),
    actions: actions.map((action) => ({ refreshId: refreshes.value?.[0]?.id, ...action })),
  };
  return misspell(writeFix(planOf(draft, { ...snapshot, dialect }), false).snippet);
}

const isIntrinsic = (value) => /^(Ref$|Fn::)/.test(Object.keys(value)[0]);

/** A value as text, since the tools differ on "1" and 1. The order of names in a list means nothing. */
export function textOf(value) {
  if (Array.isArray(value)) return (typeof value[0] === 'string' ? value.toSorted() : value).join();
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function fieldsOf(value, path = []) {
  if (value === undefined || value === null) return [];
  const isList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  if (typeof value === 'object' && !isList && !isIntrinsic(value))
    return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, [...path, key]));
  // The API takes an empty text, or no pools, for "not set".
  const isUnset = textOf(value) === '' || (path.at(-1) === 'SpotInstancePools' && value === 0);
  return isUnset ? [] : [[path.join('.'), textOf(value)]];
}

export function differences(before, after) {
  const [old, now] = [new Map(fieldsOf(before)), new Map(fieldsOf(after))];
  const paths = [...old.keys(), ...now.keys()].filter((path) => old.get(path) !== now.get(path));
  return Object.fromEntries(paths.map((path) => [path, now.get(path) ?? GONE]));
}

/** Runs one step for each trial that has not failed yet. One that fails then fails only its own test. */
export async function forEachTrial(trials, step) {
  for (const trial of trials.filter(({ error }) => !error)) {
    try {
      await step(trial);
    } catch (error) {
      trial.error = error;
    }
  }
}
