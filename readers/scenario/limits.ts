// A scenario is held in memory whole, so its limits are for all of its files together.
import type { Answers } from '../../account/saved.js';
import { SCHEDULED } from '../../core/model/events.js';
import { countJsonValues } from '../input/json-size.js';
import type { Input } from '../input/read-text.js';
import { UserError } from '../input/user-error.js';

interface Moment {
  answers: Answers;
  events: readonly { event: Record<string, unknown> }[];
}

/** 500 groups, each saved with 100 activities, have about a third of each. */
const MOST_CHARACTERS = 128 * 1024 * 1024;
const MOST_VALUES = 2_000_000;
const MOST_LOOKS = 5000;

/** Gives a function that takes each file before it is parsed. */
export function sizeGuard(scenario: string): (file: Input) => void {
  let characters = 0;
  let values = 0;
  return (file) => {
    characters += file.text.length;
    if (characters > MOST_CHARACTERS) {
      throw new UserError(`${scenario}: larger than the limit of ${MOST_CHARACTERS >> 20} MiB for a scenario.`);
    }
    values += countJsonValues(file);
    if (values > MOST_VALUES) throw new UserError(`${scenario}: more than the limit of ${MOST_VALUES} values.`);
  };
}

/** An event leads to a look at its group, and a sweep to a look at each. So does a survey of all groups. */
export function refuseManyLooks(scenario: string, moments: readonly Moment[]): void {
  const groupsAt = ({ answers }: Moment): number => answers.AutoScalingGroups?.length ?? 0;
  if (moments.some((moment) => groupsAt(moment) > MOST_LOOKS)) {
    throw new UserError(`${scenario}: more than the limit of ${MOST_LOOKS} groups.`);
  }
  const looks = moments.flatMap((moment) =>
    moment.events.map(({ event }) => (event['detail-type'] === SCHEDULED ? Math.max(1, groupsAt(moment)) : 1)),
  );
  if (looks.reduce((sum, count) => sum + count, 0) <= MOST_LOOKS) return;
  throw new UserError(`${scenario}: more than the limit of ${MOST_LOOKS} events. A sweep counts once for each group.`);
}
