import pMap from 'p-map';
import { launchCauseOf } from '../../core/diagnosis/findings.js';
import { groupBy } from '../../core/model/lists.js';
import { MalformedMessage, readTrigger, type Trigger } from '../incidents/trigger.js';
import { examineGroup } from './examine-group.js';
import { sendSample } from './sample.js';
import type { ExamineServices } from './services.js';

/** Each group makes up to nine reads at once, and the account's deploys share the API's limits. */
const GROUPS_AT_ONCE = 5;

/** Work that settles some of a batch's messages, by their positions. */
interface Job {
  positions: number[];
  run(): Promise<void>;
}

/** No retry can fix a malformed message, so it goes straight to the dead-letter queue, which has an alarm. */
async function setAside({ outlets, monitor }: ExamineServices, body: string, error: MalformedMessage): Promise<void> {
  monitor.count('malformed');
  monitor.failed('A malformed message goes to the dead-letter queue', error);
  await outlets.deadLetter(body, error.message);
}

function toJobs(services: ExamineServices, bodies: readonly string[]): Job[] {
  const jobs: Job[] = [];
  const triggers: { position: number; trigger: Trigger }[] = [];
  for (const [position, body] of bodies.entries()) {
    try {
      const trigger = readTrigger(body, services.config, services.clock());
      if (trigger === 'sample') jobs.push({ positions: [position], run: () => sendSample(services) });
      else triggers.push({ position, trigger });
    } catch (error) {
      if (!(error instanceof MalformedMessage)) throw error;
      jobs.push({ positions: [position], run: () => setAside(services, body, error) });
    }
  }
  for (const { trigger } of triggers) {
    if (trigger.kind === 'failure' && launchCauseOf(trigger.failure.message) === 'unknown')
      services.monitor.count('unrecognised');
  }
  for (const own of groupBy(triggers, ({ trigger }) => JSON.stringify(trigger.subject)).values()) {
    const run = (): Promise<void> =>
      examineGroup(
        services,
        own[0].trigger.subject,
        own.map(({ trigger }) => trigger),
      );
    jobs.push({ positions: own.map(({ position }) => position), run });
  }
  return jobs;
}

/** One result for each message, in order. A rejected one is worth a retry; a group's messages stand or fall together. */
export async function examineBatch(
  services: ExamineServices,
  bodies: readonly string[],
): Promise<PromiseSettledResult<void>[]> {
  const results: PromiseSettledResult<void>[] = [];
  const settle = async ({ positions, run }: Job): Promise<void> => {
    const [result] = await Promise.allSettled([run()]);
    for (const position of positions) results[position] = result;
  };
  await pMap(toJobs(services, bodies), settle, { concurrency: GROUPS_AT_ONCE });
  return results;
}
