import type { Item } from '../../account/account.js';
import type { Answers } from '../../account/saved.js';
import { distinct } from '../../core/model/lists.js';
import { toInstant } from '../../core/model/time.js';
import { counted, listed, quoted } from '../../core/text/words.js';

/** What an edit by hand tends to change in a name. */
function loosely(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '');
}

/** What saved answers hold that an examination would pass over in silence. Editing or `--query` leads to these. */
export function doubtsAbout({ AutoScalingGroups = [], Activities = [] }: Answers): string[] {
  const names = new Set(AutoScalingGroups.flatMap((group) => group.AutoScalingGroupName ?? []));
  const looseNames = new Set([...names].map(loosely));
  const misnamed = Activities.flatMap((activity) => activity.AutoScalingGroupName ?? []).filter(
    (name) => !names.has(name) && looseNames.has(loosely(name)),
  );
  const isPartial = ({ Description, StatusCode, StartTime }: Item<'Activities'>): boolean =>
    !Description || !StatusCode || toInstant(StartTime) === undefined;
  const doubts: [count: number, problem: string][] = [
    [misnamed.length, `the group's name ${listed(distinct(misnamed).map(quoted), 3)}, which no group has exactly`],
    [Activities.filter(isPartial).length, 'no Description, StatusCode or readable StartTime'],
  ];
  return doubts
    .filter(([count]) => count > 0)
    .map(
      ([count, problem]) => `${counted(count, 'activity has', 'activities have')} ${problem}. Counts may be too low.`,
    );
}
