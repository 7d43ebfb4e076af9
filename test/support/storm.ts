import { failed, failureEvent, group, instances, launched } from './account.js';
import { SHORTAGE, testStack } from './stack.js';

const STORM_SECONDS = 600;

/** A zone-wide shortage over many groups for ten minutes, with five examiners at once. */
export async function storm({ groups, events, message = SHORTAGE, config = {} }) {
  const names = Array.from({ length: groups }, (_, i) => `team-${String(i).padStart(3, '0')}-workers`);
  const of = (AutoScalingGroupName) => ({ AutoScalingGroupName });
  const stack = testStack(
    {
      AutoScalingGroups: names.map((name) => group(of(name))),
      Activities: names.map((name) => failed(message, 0, of(name))),
    },
    config,
  );
  const examineAll = async () => {
    const examiner = async () => {
      while (stack.queue.length > 0) stack.queue.push(...(await stack.examine(stack.queue.splice(0, 10))));
    };
    await Promise.all(Array.from({ length: 5 }, examiner));
  };
  const STEP = 10;
  let sent = 0;
  for (let time = 0; time <= STORM_SECONDS; time += STEP) {
    stack.state.seconds = time;
    // Every group fails in the first moment, and the rest of the events are spread evenly.
    for (const due = groups + ((events - groups) * time) / STORM_SECONDS; sent < due; sent += 1) {
      stack.queue.push(JSON.stringify(failureEvent(failed(message, time, of(names[sent % groups])))));
    }
    if (time > 0 && time % 120 === 0) await stack.sweep();
    await examineAll();
  }
  const recover = () =>
    stack.become({
      AutoScalingGroups: names.map((name) => group({ ...of(name), Instances: instances(2) })),
      Activities: names.map((name) => launched(STORM_SECONDS + 10, 40, of(name))),
    });
  return { stack, names, recover };
}
