import type { Diagnosis } from '../../core/diagnosis/diagnose.js';
import { CLOSED_EVENT, NOTE_EVENT } from '../../core/model/events.js';
import { distinct } from '../../core/model/lists.js';
import { type Note, SEVERITY_RANK } from '../../core/model/note.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { Instant } from '../../core/model/time.js';
import { clipped } from '../../core/text/words.js';
import { closingMail } from '../mail/closing-mail.js';
import { noteMail } from '../mail/note-mail.js';
import type { News } from './incident.js';
import type { Notice } from './record.js';
import { idOf } from './short-hash.js';

/** The bytes of events that one notice may store. A note past it goes out without its fixes and evidence. */
const MOST_EVENT_BYTES = 60_000;

function noteEvents(notes: readonly Note[], common: object): Notice['events'] {
  let room = MOST_EVENT_BYTES;
  return notes.map((note) => {
    const whole = JSON.stringify({ ...common, ...note });
    room -= Buffer.byteLength(whole);
    const bare = {
      ...note,
      headline: clipped(note.headline, 300),
      evidence: [],
      awsSaid: undefined,
      facts: {},
      fixes: [],
    };
    return { type: NOTE_EVENT, detail: room >= 0 ? whole : JSON.stringify({ ...common, ...bare }) };
  });
}

/** Words the news as a mail and as events, ready to be saved and then sent. */
export function toNotice(
  news: News,
  snapshot: Snapshot,
  diagnosis: Pick<Diagnosis, 'failing' | 'notChecked'>,
  now: Instant,
  chat: boolean,
): Notice {
  const { subject } = snapshot;
  const { kind, incident } = news;
  const keys = news.kind === 'closed' ? [] : news.items.map(({ key }) => key);
  const id = idOf([subject, kind, keys, now]);
  const incidentId = incident && idOf([subject, incident.openedAt]);
  const common = { schema: 1, notice: { id, kind, incident: incidentId } };
  const base = {
    id,
    kind,
    at: now,
    todo: chat ? ['mail', 'chat', 'event'] : ['mail', 'event'],
  } satisfies Partial<Notice>;

  if (news.kind === 'closed') {
    const { ending } = news;
    const causes = distinct(news.incident.told.map(({ cause }) => cause));
    const detail = JSON.stringify({ ...common, subject, ending, causes });
    return {
      ...base,
      severity: 'info',
      causes,
      ...closingMail(ending, news.incident, snapshot, now),
      events: [{ type: CLOSED_EVENT, detail }],
    };
  }
  const notes = news.items.map(({ note }) => note);
  const advice = news.items.filter(({ mail }, i) => mail === 'advice' && i > 0).map(({ note }) => note);
  const main = notes.filter((note) => !advice.includes(note));
  const failing =
    incident?.failedLaunches && diagnosis.failing
      ? { count: incident.failedLaunches, since: incident.openedAt }
      : diagnosis.failing;
  return {
    ...base,
    severity: main.map(({ severity }) => severity).sort((a, b) => SEVERITY_RANK[b] - SEVERITY_RANK[a])[0] ?? 'info',
    causes: distinct(main.map(({ cause }) => cause)),
    ...noteMail({ kind: news.kind, notes: main, advice, failing, notChecked: diagnosis.notChecked }, snapshot, now),
    events: noteEvents(notes, common),
  };
}
