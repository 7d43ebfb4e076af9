import { look } from '../../account/look.js';
import { recommendWaits } from '../../core/diagnosis/waits.js';
import type { Dialect } from '../../core/model/dialect.js';
import { reasonText } from '../../core/model/fact.js';
import type { Report } from '../../core/model/note.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { Instant } from '../../core/model/time.js';
import { quoted } from '../../core/text/words.js';
import type { Recommendation } from '../../core/timing/recommendation.js';
import { UserError } from '../../readers/input/user-error.js';
import { findGroup, type OpenedAccount } from '../open-account.js';

/** Five pages. About half of them are launches, which is plenty to measure and still today's group. */
const ACTIVITIES = 500;

export interface Tuning {
  snapshot: Snapshot;
  now: Instant;
  report: Omit<Report, 'waits'> & { waits: Recommendation[] };
}

export async function tuneGroup(opened: OpenedAccount, name: string, dialect: Dialect): Promise<Tuning> {
  const subject = await findGroup(opened, name);
  const now = opened.now();
  const { snapshot, diagnosis } = await look(opened.account, { subject, dialect, now, activities: ACTIVITIES });
  if (snapshot.group.state === 'unreadable') {
    throw new UserError(`cannot read ${quoted(name)}: ${reasonText(snapshot.group)}. Try again.`);
  }
  opened.refuseForeignReplies?.();
  const { notes, notChecked } = diagnosis;
  return { snapshot, now, report: { schema: 1, notes, notChecked, waits: recommendWaits(snapshot, now, notes) } };
}
