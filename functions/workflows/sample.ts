import { diagnose } from '../../core/diagnosis/diagnose.js';
import { known } from '../../core/model/fact.js';
import { emptyGroup } from '../../core/model/group.js';
import { emptySnapshot, type Snapshot } from '../../core/model/snapshot.js';
import { clipped } from '../../core/text/words.js';
import { toNotice } from '../incidents/notice.js';
import { send } from './deliver.js';
import type { ExamineServices } from './services.js';

const GROUP = 'asg-guardrail-sample';
const MESSAGE = "Placement groups may not be used with instances of type 't2.micro'. Launching EC2 instance failed.";

/** Sends a note about an invented group through every channel, for `doctor`. It opens no incident. */
export async function sendSample(services: ExamineServices): Promise<void> {
  const { account, region, dialect } = services.config;
  const now = services.clock();
  const subject = { account, region, group: GROUP };
  const empty = emptySnapshot('account', subject, dialect);
  const snapshot: Snapshot = {
    ...empty,
    group: known({ ...emptyGroup(GROUP), desired: 4, placementGroup: 'sample' }),
    observed: { ...empty.observed, failures: [{ message: MESSAGE, startedAt: now }] },
  };
  const diagnosis = diagnose(snapshot, now);
  const notice = toNotice({ kind: 'notice', items: diagnosis.items }, snapshot, diagnosis, now, services.config);
  const email = {
    subject: clipped(`Sample: ${notice.email.subject}`, 99),
    body: `This is a sample that "asg-guardrail doctor" sent. The group does not exist, and nothing is wrong.\n\n${notice.email.body}`,
  };
  await Promise.all(notice.todo.map((channel) => send(services, { ...notice, email }, channel, { subject })));
}
