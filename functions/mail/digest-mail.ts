import { distinct, groupBy } from '../../core/model/lists.js';
import type { Email, Severity, Subject } from '../../core/model/note.js';
import { printable } from '../../core/text/quote.js';
import { clipped, counted } from '../../core/text/words.js';
import type { Worded } from './mail-parts.js';

export interface DigestEntry {
  subject: Subject;
  severity: Severity;
  closed: boolean;
  brief: Worded['brief'];
}

const TITLES = { error: 'ERROR', warning: 'WARNING', info: 'INFO' };

/** One mail in place of many. Groups with the same headline share a paragraph, and every group is named whole. */
export function digestMail(entries: readonly DigestEntry[], home: Subject): Email {
  const count = (wanted: readonly DigestEntry[]): number => distinct(wanted.map(({ subject }) => subject.group)).length;
  const troubled = entries.filter(({ closed, severity }) => !closed && severity !== 'info');
  const rank = ({ closed, severity }: DigestEntry): number => (closed ? 3 : Object.keys(TITLES).indexOf(severity));
  const sets = [...groupBy(entries, (entry) => `${rank(entry)} ${entry.brief.headline}`).values()].sort(
    (a, b) => rank(a[0]) - rank(b[0]) || b.length - a.length,
  );
  const paragraphs = sets.map((same) => {
    const [{ closed, severity, brief }] = same;
    const sharedFix = same.every((entry) => entry.brief.fix === brief.fix);
    const lines = [
      `${closed ? 'CLOSED' : TITLES[severity]}: ${brief.headline}`,
      ...(sharedFix && brief.fix ? [`Fix: ${brief.fix}`] : []),
      ...same.map(
        ({ subject, brief: own }) =>
          `- ${subject.group} ${own.state}.${sharedFix || !own.fix ? '' : ` Fix: ${own.fix}`}`,
      ),
    ];
    return lines.map(printable).join('\n');
  });
  const summary =
    troubled.length > 0
      ? `${counted(count(troubled), 'group')} with problems`
      : `updates on ${counted(count(entries), 'group')}`;
  const opening = `Many groups in ${home.account}, ${home.region} had updates at the same time, so this mail replaces ${counted(entries.length, 'separate mail')}.`;
  const closing = `For the full note on one group: asg-guardrail diagnose GROUP --region ${home.region}`;
  return {
    subject: clipped(printable(`Digest: ${summary}: ${sets[0]?.[0].brief.headline}`), 99),
    body: `${[printable(opening), ...paragraphs, printable(closing)].join('\n\n')}\n`,
  };
}
