// What is kept of a log while it is read. It stays small, however many messages the log has.
import type { Cause } from '../core/causes/cause.js';
import { counted } from '../core/text/words.js';
import type { IsWanted, Message } from '../readers/log/messages.js';
import type { Place } from '../readers/log/place.js';
import { PASSING_ID } from './distinct-faults.js';

/** Nobody reads more notes than this about one cause, and each costs a search for substitutes. */
export const MOST_PER_CAUSE = 50;
/** Repeats of one message among ever different text must each be quoted before they show as repeats. */
const MOST_QUOTED = 2000;

interface Tally {
  different: Set<string>;
  /** The texts around the messages that were quoted. */
  quoted: Set<string>;
  messages: Message[];
  unread: number;
}

export interface DistinctMessages {
  isWanted: IsWanted;
  add(message: Message): void;
  /** Counts a message as unread when its cause has no room left. */
  hasRoomFor(cause: Cause): boolean;
  /** Takes one of the cause's places, unless these words have one. */
  isNew(cause: Cause, words: string): boolean;
  messages(): Message[];
  /** Phrases for the report's list of what was not checked. */
  unread(): string[];
}

function keyOf({ subject, launcher }: Place, words: string): string {
  return [launcher, subject.group, subject.address, subject.file, subject.line, words.replace(PASSING_ID, '')].join(
    '\n',
  );
}

export function distinctMessages(): DistinctMessages {
  const tallies = new Map<Cause, Tally>();
  const tallyOf = (cause: Cause): Tally => {
    const tally = tallies.get(cause) ?? { different: new Set(), quoted: new Set(), messages: [], unread: 0 };
    tallies.set(cause, tally);
    return tally;
  };
  const hasRoomFor = (cause: Cause): boolean => {
    const tally = tallyOf(cause);
    const hasRoom = tally.different.size < MOST_PER_CAUSE && tally.quoted.size < MOST_QUOTED;
    if (!hasRoom) tally.unread++;
    return hasRoom;
  };
  const isNew = (cause: Cause, words: string): boolean => {
    const { different } = tallyOf(cause);
    return different.size < different.add(words).size;
  };
  const isWanted: IsWanted = (cause, place, reach) => {
    const { quoted } = tallyOf(cause);
    const key = keyOf(place, reach);
    if (quoted.has(key) || !hasRoomFor(cause)) return false;
    quoted.add(key);
    return true;
  };
  const add = ({ cause, ...rest }: Message): void => {
    const tally = tallyOf(cause);
    const key = keyOf(rest, rest.quotation ?? rest.readings.join());
    if (tally.different.has(key)) return;
    if (tally.different.size >= MOST_PER_CAUSE) tally.unread++;
    // A copy, since a piece of a string keeps the whole of it in memory.
    else if (isNew(cause, key)) tally.messages.push({ cause, ...structuredClone(rest) });
  };
  const unread = (): string[] =>
    [...tallies]
      .filter(([, tally]) => tally.unread > 0)
      .map(([{ id }, tally]) => `${counted(tally.unread, 'more message')} of ${id} (only the first ones are read)`);
  const messages = (): Message[] => [...tallies.values()].flatMap((tally) => tally.messages);
  return { isWanted, add, hasRoomFor, isNew, messages, unread };
}
