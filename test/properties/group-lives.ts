// What can happen to a group. A life gives the group's state at each minute, counted from when something begins.
import { at, failed, instance, instanceId, launched, refresh } from '../support/account.js';
import { SHORTAGE } from '../support/stack.js';

const MISSING_IMAGE = 'ami-0bad0bad0bad0bad1';
const NO_IMAGE = `The image id '[${MISSING_IMAGE}]' does not exist. Launching EC2 instance failed.`;
const TRANSIENT = 'An internal error has occurred. Launching EC2 instance failed.';

const upTo = (last, step = 1) => Array.from({ length: Math.max(0, Math.floor(last / step) + 1) }, (_, i) => i * step);
const serving = (count, first = 100) => Array.from({ length: count }, (_, i) => instance(first + i));

/** Builders of states for a group of `size` whose life begins `start` minutes into the run. */
function parts({ size, start }) {
  const seconds = (minute) => (start + minute) * 60;
  const about = (n) => ({ Description: `Launching a new EC2 instance: ${instanceId(n)}` });
  const done = (n, minute, took) => launched(seconds(minute), took * 60, about(n));
  const open = (n, minute) =>
    launched(seconds(minute), 0, { ...about(n), StatusCode: 'PreInService', EndTime: undefined });
  return {
    seconds,
    done,
    open,
    pending: (n) => instance(n, { LifecycleState: 'Pending' }),
    failure: (message, minute) => failed(message, seconds(minute), { ActivityId: `failure-${minute}` }),
    ended: (n, minute, why) =>
      launched(seconds(minute), 20, {
        Description: `Terminating EC2 instance: ${instanceId(n)}`,
        Cause: `an instance was taken out of service in response to ${why}`,
      }),
    full: { Instances: serving(size) },
  };
}

/** One instance starts at minute 0, and takes this long. */
function startOf(given, minute, took, history = []) {
  const { done, open, pending } = parts(given);
  const others = serving(given.size - 1);
  return minute < took
    ? { Instances: [...others, pending(1)], Activities: [open(1, 0), ...history] }
    : { Instances: [...others, instance(1)], Activities: [done(1, 0, took), ...history] };
}

/** Every four minutes one instance goes in service and the next starts, so the group is short at every look. */
function inSteps(given, minute, why) {
  const { done, open, pending, ended } = parts(given);
  const step = Math.floor(minute / 4);
  const finished = upTo(step - 1).map((n) => done(n + 1, n * 4, 4));
  const ends = why ? upTo(step).map((n) => ended(500 + n, n * 4, why)) : [];
  return { step, pending: pending(step + 1), Activities: [open(step + 1, step * 4), ...finished, ...ends] };
}

const running = (given, PercentageComplete) => [refresh({ StartTime: at(given.start * 60), PercentageComplete })];

/** `needs` is the read without which nothing could tell the life from a fault. */
export const HEALTHY = {
  steady: { state: (given) => parts(given).full },
  'a slow first start': { state: (given, minute) => startOf(given, minute, 17) },
  'a start of 35 minutes, as ever': {
    needs: 'Activities',
    state: (given, minute) => startOf(given, minute, 35, [parts(given).done(100, -3000, 34)]),
  },
  'a long scale-out': {
    state(given, minute) {
      const { step, pending, Activities } = inSteps(given, minute);
      return {
        DesiredCapacity: given.size + step + 1,
        Instances: [...serving(given.size + step), pending],
        Activities,
      };
    },
  },
  'a long refresh': {
    needs: 'InstanceRefreshes',
    state(given, minute) {
      const { step, pending, Activities } = inSteps(given, minute, 'an instance refresh.');
      return {
        Instances: [...serving(given.size - 1), pending],
        Activities,
        InstanceRefreshes: running(given, 4 * step),
      };
    },
  },
  'a long rolling update': {
    needs: 'Activities',
    state(given, minute) {
      const { pending, Activities } = inSteps(given, minute, 'a user request.');
      return { Instances: [...serving(given.size - 1), pending], Activities };
    },
  },
  'a replacement': {
    state: (given, minute) =>
      startOf(given, minute, 3, [parts(given).ended(9, -1, 'an EC2 instance status checks failure.')]),
  },
  'a Spot interruption every ten minutes': {
    state(given, minute) {
      const { done, open, pending, ended } = parts(given);
      const step = Math.floor(minute / 10);
      const lost = upTo(step).map((n) => ended(500 + n, n * 10, 'an EC2 Spot Instance interruption notice.'));
      const past = [...upTo(step - 1).map((n) => done(n + 1, n * 10, 5)), ...lost];
      const starting = minute % 10 < 5;
      return {
        Instances: [...serving(given.size - 1), starting ? pending(step + 1) : instance(step + 1)],
        Activities: [starting ? open(step + 1, step * 10) : done(step + 1, step * 10, 5), ...past],
      };
    },
  },
  'a group at zero': { state: () => ({ DesiredCapacity: 0, Instances: [] }) },
  'a shortage of a moment': {
    needs: 'AutoScalingGroups',
    state(given, minute) {
      const Activities = [parts(given).failure(SHORTAGE, 0)];
      if (minute < 1) return { Instances: serving(given.size - 1), Activities };
      return { ...parts(given).full, Activities: [parts(given).done(100, 0.5, 0.5), ...Activities] };
    },
  },
};

const failingWith = (messageAt, fields = {}) => ({
  state: (given, minute) => ({
    ...fields,
    Instances: serving(given.left),
    Activities: upTo(minute, 3).map((when) => parts(given).failure(messageAt(when), when)),
  }),
});

/** Each is short from minute 0 on. */
export const FAULTY = {
  'a launch that hangs': { state: (given, minute) => startOf(given, minute, Infinity) },
  'no activity at all': { state: (given) => ({ Instances: serving(given.left) }) },
  'unhealthy, and never replaced': {
    state: (given) => ({ Instances: [...serving(given.size - 1), instance(1, { HealthStatus: 'Unhealthy' })] }),
  },
  'a hang beside advice': {
    state: (given, minute) => ({ ...startOf(given, minute, Infinity), PlacementGroup: 'gone' }),
  },
  'a hang inside a refresh': {
    state: (given, minute) => ({ ...startOf(given, minute, Infinity), InstanceRefreshes: running(given, 10) }),
  },
  'instances that terminate themselves': {
    state(given, minute) {
      const { done, open, pending, ended } = parts(given);
      const step = Math.floor(minute / 4);
      const past = upTo(step - 1).flatMap((n) => [done(n + 1, n * 4, 3), ended(n + 1, n * 4 + 3.5, 'a user request.')]);
      return {
        Instances: [...serving(given.size - 1), pending(step + 1)],
        Activities: [open(step + 1, step * 4), ...past],
      };
    },
  },
  'failures that a new launch always hides': {
    state(given, minute) {
      const { open, pending, failure } = parts(given);
      const failures = upTo(minute, 3).map((when) => failure(TRANSIENT, when - 0.2));
      return { Instances: [...serving(given.size - 1), pending(1)], Activities: [open(1, minute), ...failures] };
    },
  },
  'a size that keeps rising, and no launch': {
    state: (given, minute) => ({
      DesiredCapacity: given.size + Math.floor(minute / 3),
      Instances: serving(given.left),
    }),
  },
  'a wait at a hook that is gone': {
    state: (given, minute) => ({
      ...startOf(given, minute, Infinity),
      Instances: [...serving(given.size - 1), instance(1, { LifecycleState: 'Pending:Wait' })],
    }),
  },
  'suspended launches': {
    state: (given) => ({ Instances: serving(given.left), SuspendedProcesses: [{ ProcessName: 'Launch' }] }),
  },
  'a missing image': failingWith(() => NO_IMAGE),
  'a shortage': failingWith(() => SHORTAGE),
  'an unknown message': failingWith((minute) => `The gate is shut (ticket ${minute}).`),
  'causes that take turns': failingWith((minute) => (minute % 6 === 0 ? SHORTAGE : TRANSIENT)),
};

export const stateOf = (life, given, minute) =>
  minute < given.start ? parts(given).full : life.state(given, minute - given.start);
