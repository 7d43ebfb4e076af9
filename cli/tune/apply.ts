import { autoScalingClient } from '../../account/live/auto-scaling.js';
import { waitWrites } from '../../account/live/tuner.js';
import { raiseWait } from '../../account/raise-wait.js';
import { reasonOf } from '../../account/read-failure.js';
import { writeSnippet } from '../../core/dialects/snippet.js';
import { managerIn } from '../../core/model/snapshot.js';
import type { Raise } from '../../core/model/tuning.js';
import { DEFAULT_OPTIONS } from '../../core/stack/config.js';
import { whyNotTuned } from '../../core/text/manager-words.js';
import { printable } from '../../core/text/quote.js';
import { quoted } from '../../core/text/words.js';
import { raisedWords, raiseOf } from '../../core/timing/raise.js';
import { UserError } from '../../readers/input/user-error.js';
import { ask } from '../ask.js';
import type { Io } from '../io.js';
import type { OpenedAccount } from '../open-account.js';
import { placeOf } from '../print.js';
import type { Tuning } from './tune-group.js';

/** Anything but "yes" or "y", and an input that ends, is a no. */
async function confirmed(question: string, io: Io): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`, io)) ?? '');
}

/** Raises the one wait that the evidence supports, after asking. Its words go to standard error, clear of any JSON. */
export async function applyRaise(
  opened: OpenedAccount,
  { snapshot, report }: Tuning,
  asksFirst: boolean,
  io: Io,
): Promise<Raise | undefined> {
  const group = snapshot.subject.group ?? '';
  const manager = managerIn(snapshot);
  if (manager) {
    io.stderr.write(`Nothing changed: ${whyNotTuned(manager)}.\n`);
    return undefined;
  }
  const capSeconds = DEFAULT_OPTIONS.tuningCapSeconds;
  const raise = raiseOf(report.waits, capSeconds);
  if (!raise) {
    io.stderr.write(
      `Nothing changed: nothing shows that a longer wait, up to ${capSeconds} s, would have saved an instance.\n`,
    );
    return undefined;
  }
  if (
    asksFirst &&
    !(await confirmed(`In ${placeOf({ ...snapshot.subject, group: quoted(group) })}, raise ${raisedWords(raise)}?`, io))
  ) {
    io.stderr.write('Nothing changed.\n');
    return undefined;
  }
  const tuner = waitWrites(autoScalingClient(opened.connection ?? {}));
  // The person who answered has opted in, so the group needs no tag.
  const outcome = await raiseWait(opened.account, tuner, { group, raise, capSeconds, isAllowed: () => true }).catch(
    (error: unknown) => {
      throw new UserError(
        `could not raise the wait in ${quoted(group)}: ${reasonOf(error)}. Check the value before you try again.`,
      );
    },
  );
  if (outcome !== 'raised')
    throw new UserError(`nothing changed in ${quoted(group)}: ${outcome.refused}. Run tune again later.`);
  const { setting, of, from, to } = raise;
  const done = `Raised ${raisedWords(raise)}. Keep it in your code, or the next deploy restores the old value:`;
  io.stderr.write(`${printable(done)}\n${writeSnippet([{ setting, of, from, to }], snapshot)}\n`);
  return raise;
}
