import { ifKnown } from '../../model/fact.js';
import { groupOf } from '../../model/snapshot.js';
import { TAGS } from '../../model/tags.js';
import { DAY } from '../../model/time.js';
import { clockTime } from '../../text/words.js';
import { raisedWords } from '../../timing/raise.js';
import type { Cause } from '../cause.js';

export const waitRaised = {
  id: 'wait-raised',
  outlook: 'needs-change',
  traits: [],
  doc: {
    meaning:
      "The guardrail raised a group's grace period or a launch hook's heartbeat timeout, because both the stack and the group's tag opted in.",
    confirm: 'The guardrail records each raise before it makes it.',
    fix: 'Write the new value in your code. Otherwise the next deploy restores the old value.',
  },

  inspect(snapshot, now) {
    const { raised } = snapshot.observed;
    if (!raised || now - raised.at > DAY) return undefined;
    const { setting, of, from, to, at } = raised;
    const live =
      setting === 'gracePeriod'
        ? groupOf(snapshot)?.gracePeriod
        : ifKnown(snapshot.hooks)?.find(({ name }) => name === of)?.heartbeat;
    // The tune Lambda can die between the write and its record of it.
    if (!raised.done && live !== to) return undefined;
    return {
      headline: `asg-guardrail raised ${raisedWords(raised)}`,
      evidence: [
        raised.reason,
        `It did so at ${clockTime(at, now)}, because the group has the tag ${TAGS.tune} = apply. It changed nothing else.`,
      ],
      facts: { setting, hook: of, from, to },
      fixes: [
        {
          summary: 'Keep the new value in your code, or the next deploy restores the old value.',
          changes: [{ setting, of, from, to }],
          codeOnly: true,
        },
      ],
      severity: 'warning',
      mail: 'once',
      key: String(at),
    };
  },
} satisfies Cause;
