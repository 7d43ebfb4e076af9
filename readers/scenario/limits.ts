// A scenario is held in memory whole, so its limits are for all of its files together.
import type { Answers } from '../../account/saved.js';
import { SCHEDULED } from '../../core/model/events.js';
import { groupBy } from '../../core/model/lists.js';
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
/** Each look goes through its group's instances and activities. */
const MOST_ITEMS_LOOKED_AT = 10_000_000;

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

function largestGroup({ AutoScalingGroups = [], Activities = [] }: Answers): number {
  const activities = groupBy(Activities, ({ AutoScalingGroupName }) => AutoScalingGroupName);
  const sizes = AutoScalingGroups.map(
    ({ AutoScalingGroupName, Instances }) =>
      (Instances?.length ?? 0) + (activities.get(AutoScalingGroupName)?.length ?? 0),
  );
  return Math.max(0, ...sizes);
}

/** An event leads to a look at its group, and a sweep to a look at each. So does a survey of all groups. */
export function refuseManyLooks(scenario: string, moments: readonly Moment[]): void {
  const groupsAt = ({ answers }: Moment): number => answers.AutoScalingGroups?.length ?? 0;
  if (moments.some((moment) => groupsAt(moment) > MOST_LOOKS)) {
    throw new UserError(`${scenario}: more than the limit of ${MOST_LOOKS} groups.`);
  }
  const looksAt = (moment: Moment): number =>
    moment.events.reduce(
      (sum, { event }) => sum + (event['detail-type'] === SCHEDULED ? Math.max(1, groupsAt(moment)) : 1),
      0,
    );
  if (moments.reduce((sum, moment) => sum + looksAt(moment), 0) > MOST_LOOKS) {
    throw new UserError(
      `${scenario}: more than the limit of ${MOST_LOOKS} events. A sweep counts once for each group.`,
    );
  }
  const items = moments.reduce((sum, moment) => sum + looksAt(moment) * largestGroup(moment.answers), 0);
  if (items > MOST_ITEMS_LOOKED_AT) {
    throw new UserError(
      `${scenario}: its events times its largest group's instances and activities pass the limit of ${MOST_ITEMS_LOOKED_AT}. Give fewer events.`,
    );
  }
}
