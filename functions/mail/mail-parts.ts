import type { Email, Severity, Subject } from '../../core/model/note.js';
import { printable } from '../../core/text/quote.js';
import { clipped } from '../../core/text/words.js';

/** A mail, and the few words that stand for it in a digest. */
export interface Worded {
  email: Email;
  brief: {
    state: string;
    headline: string;
    fix?: string;
    /** The key in the subject. */
    key?: string;
    /** The share of its desired capacity that the group had. */
    share?: number;
    /** The ids and values that name the fault. */
    values?: string[];
  };
}

/** SNS refuses a subject of 100 characters. */
const LONGEST_SUBJECT = 99;
const SHORTEST_NAME = 24;
/** Far more than any note needs. It bounds the stored notice. */
const LONGEST_BODY = 16_000;

/** "web (111122223333, eu-west-1)". */
export function groupLabel({ group, account, region }: Subject): string {
  return printable(`${group} (${account}, ${region})`);
}

/** "[ERROR prod #1a2b3c4d]". Pagers match on it, so it comes first, where nothing is ever cut. */
export function subjectTag(status: Severity | 'closed', label: string, key?: string): string {
  return `[${status.toUpperCase()} ${label}${key === undefined ? '' : ` #${key}`}]`;
}

/** Half an id reads as a whole one, so a clipped subject drops its last part of a word. */
function clipAtWord(subject: string): string {
  return subject.replace(/,? \S{0,25}\.\.\.$/, ' ...');
}

/**
 * The first wording that fits, with the group's name cut short if that helps. Give the wordings longest first.
 * A name keeps both of its ends, since generated names differ only at the last.
 */
export function fitSubject(group: string | undefined, wordings: ((name: string) => string)[]): string {
  const whole = printable(group ?? '');
  const end = whole.slice(-8).replace(/^\p{Surrogate}/u, '');
  const cut = (length: number): string => (whole.length <= length ? whole : clipped(whole, length - 8) + end);
  const subjects = wordings.map((wording) => {
    const room = LONGEST_SUBJECT - printable(wording('')).length;
    return printable(wording(cut(Math.max(room, SHORTEST_NAME))));
  });
  return (
    subjects.find(({ length }) => length <= LONGEST_SUBJECT) ??
    clipAtWord(clipped(subjects.at(-1) ?? '', LONGEST_SUBJECT))
  );
}

export function toBody(paragraphs: readonly string[]): string {
  return `${clipped(paragraphs.join('\n\n'), LONGEST_BODY)}\n`;
}

export function consoleLink({ group = '', region = '' }: Subject, view: 'activity' | 'instanceRefresh'): string {
  // Mail readers end a link at these, which encodeURIComponent leaves alone.
  const encode = (text: string): string =>
    encodeURIComponent(text.replace(/\p{Surrogate}/gu, '?')).replace(
      /[!'()*]/g,
      (mark) => `%${mark.charCodeAt(0).toString(16)}`,
    );
  const host = region.startsWith('cn-')
    ? 'console.amazonaws.cn'
    : region.startsWith('us-gov-')
      ? 'console.amazonaws-us-gov.com'
      : 'console.aws.amazon.com';
  return `https://${host}/ec2/home?region=${encode(region)}#AutoScalingGroupDetails:id=${encode(group)};view=${view}`;
}
