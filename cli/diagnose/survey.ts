import pMap from 'p-map';
import type { Account } from '../../account/account.js';
import { type Look, look } from '../../account/look.js';
import type { Dialect } from '../../core/model/dialect.js';
import { type Capacity, capacityOf } from '../../core/model/group.js';
import { distinct, groupBy } from '../../core/model/lists.js';
import { type Note, type Report, SEVERITY_RANK } from '../../core/model/note.js';
import { groupOf } from '../../core/model/snapshot.js';
import { isIgnored } from '../../core/model/tags.js';
import { printable } from '../../core/text/quote.js';
import { counted, listed } from '../../core/text/words.js';
import { type OpenedAccount, readGroups, subjectOf } from '../open-account.js';
import { type Paint, paintSeverity } from '../print.js';
import type { Progress } from './progress.js';

/** What is kept of a look. Snapshots are large, and a Region can have hundreds of groups. */
export interface Row extends Capacity {
  group: string;
  account?: string;
  region?: string;
  state: Note['severity'] | 'short' | 'ok' | 'ignored';
  notes: Note[];
  notChecked: string[];
}

/** The account's own deploys share its request limits. */
const AT_ONCE = 4;
const STATES: Row['state'][] = ['error', 'warning', 'short', 'info', 'ok', 'ignored'];
const WIDEST_NAME = 48;

function rowOf(name: string, { snapshot, diagnosis: { notes, notChecked } }: Look): Row {
  const group = groupOf(snapshot);
  const { ready, desired } = group ? capacityOf(group) : { ready: 0, desired: 0 };
  const worst = notes.map(({ severity }) => severity).sort((a, b) => SEVERITY_RANK[b] - SEVERITY_RANK[a])[0];
  const state = isIgnored(group?.tags) ? 'ignored' : (worst ?? (ready < desired ? 'short' : 'ok'));
  const { account, region } = snapshot.subject;
  return { group: name, account, region, state, ready, desired, notes, notChecked };
}

function worstFirst(a: Row, b: Row): number {
  const served = ({ ready, desired }: Row): number => (ready < desired ? ready / desired : 1);
  return STATES.indexOf(a.state) - STATES.indexOf(b.state) || served(a) - served(b) || (a.group < b.group ? -1 : 1);
}

/** Examines every group of the Region, and gives them worst first. The list of groups is read once. */
export async function survey(opened: OpenedAccount, dialect: Dialect, progress: Progress): Promise<Row[]> {
  const groups = groupBy(await readGroups(opened), ({ AutoScalingGroupName = '' }) => AutoScalingGroupName);
  const account: Account = { ...opened.account, AutoScalingGroups: async ({ group = '' }) => groups.get(group) ?? [] };
  let done = 0;
  const examine = async ([name, [{ AutoScalingGroupARN }]]: [
    string,
    [{ AutoScalingGroupARN?: string }, ...unknown[]],
  ]): Promise<Row> => {
    const subject = subjectOf(opened, name, AutoScalingGroupARN);
    const row = rowOf(name, await look(account, { subject, dialect, now: opened.now() }));
    done++;
    progress.show(`Examined ${done} of ${counted(groups.size, 'group')}`, Math.floor((10 * done) / groups.size));
    return row;
  };
  return (await pMap(groups, examine, { concurrency: AT_ONCE })).sort(worstFirst);
}

/** One denied call would otherwise be listed for every group. */
export function reportOf(rows: readonly Row[]): Report {
  const gaps = rows.flatMap(({ group, notChecked }) => notChecked.map((what) => ({ group, what })));
  return {
    schema: 1,
    notes: rows.flatMap(({ notes }) => notes),
    notChecked: [...groupBy(gaps, ({ what }) => what)].map(
      ([what, same]) => `${what}, for ${listed(distinct(same.map(({ group }) => group)), 3)}`,
    ),
  };
}

export function tableOf(rows: readonly Row[], paint: Paint): string {
  const names = rows.map(({ group }) => printable(group));
  const width = names.reduce((most, { length }) => Math.max(most, Math.min(length, WIDEST_NAME)), 'GROUP'.length);
  const lines = rows.map(({ state, ready, desired, notes: [first, ...others] }, i) => {
    const label = state.padEnd(7);
    const painted = state === 'error' || state === 'warning' ? paintSeverity(paint, state, label) : label;
    const finding = first ? printable(first.headline) + (others.length > 0 ? ` (and ${others.length} more)` : '') : '';
    return [painted, names[i]?.padEnd(width), `${ready} of ${desired}`.padEnd(10), finding].join('  ').trimEnd();
  });
  return [paint('bold', ['STATE  ', 'GROUP'.padEnd(width), 'IN SERVICE', 'FINDING'].join('  ')), ...lines].join('\n');
}
