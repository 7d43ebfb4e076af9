import { accountOf } from '../../account/account.js';
import { type Answers, embeddedAccount } from '../../account/saved.js';
import { type LocalStack, localStack } from '../../cli/replay/local-stack.js';
import { type Instant, SECOND } from '../../core/model/time.js';
import { BATCH_SIZE, MOST_CONSUMERS, SWEEP_SECONDS } from '../../core/stack/config.js';
import { failureEvent, group, groupNames, HOME, launch, MESSAGES, surroundings } from './account.js';

export const STORM_SECONDS = 600;
const STEP_SECONDS = 5;

/** A zone-wide shortage, met by the real handlers in memory. The clock is simulated. */
export interface Storm {
  stack: LocalStack;
  names: string[];
  answers: Answers;
  /** Of the account, with no cache. */
  reads(): number;
  /** Moves the clock on to this many seconds after the start, with the events and the sweeps on the way. */
  runUntil(seconds: number): Promise<void>;
  /** Every group gets its instances. */
  recover(): void;
}

/** Every group fails in the first moment, and the rest of the events are spread evenly over ten minutes. */
export function startStorm(groups: number, events: number, start: Instant = Date.now()): Storm {
  const names = groupNames(groups);
  const answers: Answers = {
    ...surroundings(),
    AutoScalingGroups: names.map((name) => group(name, 20)),
    Activities: names.map((name) => launch(name, start, MESSAGES.shortage)),
  };
  const done = { seconds: 0, events: 0, reads: 0 };
  const clock = (): Instant => start + done.seconds * SECOND;
  const embedded = embeddedAccount(() => answers);
  const account = accountOf((key, query) => {
    done.reads += 1;
    return embedded[key](query);
  });
  const stack = localStack({ account, config: HOME, clock });

  const examiner = async (): Promise<void> => {
    while (stack.queue.length > 0) {
      const failed = await stack.examine(stack.queue.splice(0, BATCH_SIZE));
      if (failed.length > 0) throw new Error(`The examine handler failed in the storm: ${stack.traffic.errors[0]}`);
    }
  };
  const runUntil = async (seconds: number): Promise<void> => {
    for (; done.seconds <= seconds; done.seconds += STEP_SECONDS) {
      const due = groups + (events - groups) * Math.min(1, done.seconds / STORM_SECONDS);
      for (; done.events < due; done.events += 1) {
        stack.queue.push(failureEvent(launch(names[done.events % groups] ?? '', clock(), MESSAGES.shortage)));
      }
      if (done.seconds > 0 && done.seconds % SWEEP_SECONDS === 0) await stack.sweep();
      await Promise.all(Array.from({ length: MOST_CONSUMERS }, examiner));
    }
  };
  const recover = (): void => {
    answers.AutoScalingGroups = names.map((name) => group(name, 24));
    answers.Activities = names.map((name) => launch(name, clock()));
  };
  return { stack, names, answers, reads: () => done.reads, runUntil, recover };
}
