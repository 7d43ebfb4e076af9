import type { Note } from '../../core/model/note.js';
import type { Instant } from '../../core/model/time.js';
import { clockTime } from '../../core/text/words.js';

// A mail or an event can be read days later, so each of its times has a date.

/** "2026-05-12 09:16 UTC". */
export function dateTime(at: Instant): string {
  return clockTime(at, 0);
}

/** A note leaves out the date of a time on the day that it was written. */
export function withDates(note: Note, writtenAt: Instant): Note {
  const day = dateTime(writtenAt).slice(0, 10);
  const dated = (text: string): string => text.replace(/(?<=(?<!\d-\d\d) )\d\d:\d\d UTC/g, `${day} $&`);
  return {
    ...note,
    headline: dated(note.headline),
    evidence: note.evidence.map(dated),
    fixes: note.fixes.map((fix) => ({ ...fix, summary: dated(fix.summary) })),
  };
}
