// What an edit needs beside it before the group's next launch uses it.
import { isPinned } from '../dialects/aws-cli-policy.js';
import { ownerOf, sourceOf } from '../dialects/edit.js';
import type { Action } from '../model/action.js';
import type { Change } from '../model/change.js';
import { toolOf } from '../model/dialect.js';
import { ifKnown } from '../model/fact.js';
import type { Source } from '../model/launch.js';
import type { Snapshot } from '../model/snapshot.js';
import type { FixPlan } from './plan.js';

interface Addition {
  changes?: Change[];
  actions?: Action[];
  sentence?: string;
}

/** The launch sources whose template the changes edit. Pasted text has an unknown one. */
export function editedSources(changes: readonly Change[], snapshot: Snapshot): (Source | undefined)[] {
  const edits = changes.filter((change) => ownerOf(change, snapshot).owner === 'template');
  return [...new Set(edits.map((change) => sourceOf(change, snapshot)))];
}

/** An edit makes a new version of a template, and leaves the default version as it is. */
function newVersionUsed(source: Source | undefined, { dialect, origin }: Snapshot): Addition {
  const byTerraform = toolOf(dialect) === 'terraform';
  const follow: Addition = { actions: [{ kind: 'follow-latest-version', of: source?.key, ifPinned: true }] };
  if (!source) return byTerraform ? follow : {};
  const isFirstVersion = origin === 'plan' && source.ref.id === undefined;
  if (isFirstVersion || source.ref.version === undefined) return {};
  if (isPinned(source)) return follow;
  const updates = ifKnown(source.settings)?.updateDefaultVersion;
  if (!byTerraform || source.ref.version !== '$Default' || updates) return {};
  return {
    changes: [{ setting: 'updateDefaultVersion', of: source.key, from: null, to: true }],
    sentence: "The group launches the template's default version, so move that too. Remove any default_version.",
  };
}

/** AWS refuses a pool count beside any strategy but lowest-price. Terraform sends 2 unless the code says 0. */
function noPoolCount(changes: readonly Change[], { dialect, launch }: Snapshot): Addition {
  if (!changes.some(({ setting, to }) => setting === 'spotAllocationStrategy' && to !== 'lowest-price')) return {};
  const from = launch.mixed?.spotInstancePools ?? null;
  if (toolOf(dialect) === 'terraform')
    return from === 0 ? {} : { changes: [{ setting: 'spotInstancePools', from, to: 0 }] };
  return from === null && launch.mixed ? {} : { changes: [{ setting: 'spotInstancePools', from, to: null }] };
}

/** A live group shows a number even when its code refers to the newest version. */
function staysOnVersion(changes: readonly Change[], { dialect, origin }: Snapshot): Addition {
  const mayFollow = (from: string | null): boolean =>
    !/^\d+$/.test(from ?? '') || (origin === 'account' && toolOf(dialect) !== undefined);
  const pins = changes.some(
    (one) => one.setting === 'templateVersion' && /^\d+$/.test(one.to ?? '') && mayFollow(one.from),
  );
  return pins ? { sentence: 'The group then stays on that version, and gets no later edit of the template.' } : {};
}

export function takingEffect(plan: FixPlan): FixPlan {
  const { changes, actions, base, summary } = plan;
  // The AWS CLI's writer does these by itself.
  const inCode = toolOf(base.dialect)
    ? [...editedSources(changes, base).map((source) => newVersionUsed(source, base)), noPoolCount(changes, base)]
    : [];
  const additions = [...inCode, staysOnVersion(changes, base)];
  return {
    ...plan,
    summary: [summary, ...new Set(additions.flatMap(({ sentence }) => sentence ?? []))].join(' '),
    changes: [...changes, ...additions.flatMap((one) => one.changes ?? [])],
    actions: [...actions, ...additions.flatMap((one) => one.actions ?? [])],
  };
}
