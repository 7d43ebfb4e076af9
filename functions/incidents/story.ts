import type { Diagnosed } from '../../core/diagnosis/diagnosed.js';
import { type Instant, MINUTE, SECOND } from '../../core/model/time.js';
import type { MailTimings } from '../../core/stack/config.js';
import { forMail, type IncidentStep, isOngoing } from './incident.js';
import type { GroupRecord, Incident } from './record.js';
import { digestOf } from './short-hash.js';
import type { Sighting } from './sighting.js';

// Some deploys make a group with a fresh name each time, and delete it when it fails. Once one such group has been
// mailed and has gone, its successors that fail for the same reason are the same story.

/** A successor that is still failing at this age is an outage of its own. Its mail is out within half an hour. */
const FRESH_FOR = 25 * MINUTE;

/** What a look knows of the story that its group may belong to. */
export interface Story {
  key: string;
  /** When a mail last told it of a group that has since gone. */
  toldAt?: Instant;
}

const CLOUDFORMATION_SUFFIX = /(?<=-)(?=(?:[a-z\d]*[A-Z]){3})[A-Za-z\d]{12,13}$/;
const CODEDEPLOY_SUFFIX = /(?<=_d-)[A-Z\d]{9}$/;
const RANDOM_SUFFIX = /(?<=[-_])(?=[a-z]*\d+[a-z])[a-z\d]{5,10}$/i;
const UUID_OR_COMMIT = /(?<![a-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{7,})(?![a-z\d])/gi;
const TIME_OR_COUNTER = /\d{8}[\da-f]*|\d+/g;
const GENERATED = [CLOUDFORMATION_SUFFIX, CODEDEPLOY_SUFFIX, RANDOM_SUFFIX, UUID_OR_COMMIT, TIME_OR_COUNTER];

/** The parts of a fault's identity that a deploy often makes anew, along with the group. */
const MADE_WITH_GROUP = ['launchTemplate', 'instanceProfile', 'placementGroup', 'securityGroup', 'targetGroup'];

/** A name without the parts that a deploy generates. */
export function nameStem(name: string): string {
  return GENERATED.reduce((stem, part) => stem.replace(part, '#'), name);
}

function faultOf({ note, identity }: Diagnosed): string {
  const parts = Object.entries(identity).map(([name, value]) => [
    name,
    MADE_WITH_GROUP.includes(name) ? nameStem(value) : value,
  ]);
  return JSON.stringify([note.cause, parts]);
}

/** Names the story of a group's faults, if its name can be a generated one. */
export function storyKey({ subject, audience }: GroupRecord, items: readonly Diagnosed[]): string | undefined {
  const stem = nameStem(subject.group);
  const roots = items.filter((item) => isOngoing(item) && !item.symptom);
  if (stem === subject.group || roots.length === 0) return undefined;
  return digestOf([subject.account, subject.region, audience, stem, roots.map(faultOf).sort()]);
}

/** Whether the group is new or already gone. One that has been running is never part of a story. */
export function isFresh({ group, createdAt }: Sighting, now: Instant): boolean {
  return createdAt !== undefined && (group === 'gone' || now - createdAt < FRESH_FOR);
}

/** A step whose mail was held back until now: it is let go if the group outlives the wait, or has other news. */
function whileHeld(step: IncidentStep, heldUntil: Instant, sighting: Sighting, now: Instant): IncidentStep {
  const { incident, news } = step;
  if (news?.kind === 'closed') return { news: { ...news, only: 'events' } };
  const { items } = sighting.diagnosis;
  const overdue = now >= heldUntil && items.some(isOngoing);
  if (!incident || !(news || overdue)) return step;
  const told: Incident = { ...incident, heldUntil: undefined, mailedAt: now };
  if (news) {
    const all = forMail(news.items, items);
    return { incident: told, news: { kind: 'opened', items: all, incident: told } };
  }
  return { incident: told, news: { kind: 'opened', items: forMail([], items), incident: told, only: 'mail' } };
}

/** Holds back the mail of a story that has been told. The events go out all the same. */
export function withinStory(
  step: IncidentStep,
  before: Incident | undefined,
  story: Story | undefined,
  sighting: Sighting,
  now: Instant,
  { firstReminderSeconds }: MailTimings,
): IncidentStep {
  if (before?.heldUntil !== undefined && sighting.group !== 'gone')
    return whileHeld(step, before.heldUntil, sighting, now);
  const { incident, news } = step;
  if (before?.heldUntil !== undefined && news) return { incident, news: { ...news, only: 'events' } };
  const begins = news?.kind === 'opened' || (news?.kind === 'notice' && sighting.group === 'gone');
  if (!story || !news || !begins) return step;

  const { createdAt = 0 } = sighting;
  const { key, toldAt = 0 } = story;
  const isTold = createdAt > toldAt && now - toldAt < firstReminderSeconds * SECOND;
  return {
    incident: incident && { ...incident, story: key, heldUntil: isTold ? createdAt + FRESH_FOR : undefined },
    news: isTold ? { ...news, only: 'events' } : news,
  };
}

/** The story to save after this step: one whose mailed group has gone. */
export function endedStory(
  { news }: IncidentStep,
  story: Story | undefined,
  sighting: Sighting,
  now: Instant,
): Story | undefined {
  if (!news || news.only === 'events') return undefined;
  if (news.kind === 'notice' && sighting.group === 'gone') return story && { key: story.key, toldAt: now };
  if (news.kind !== 'closed' || (news.ending !== 'deleted' && news.ending !== 'scaled-to-zero')) return undefined;
  const { story: key, mailedAt } = news.incident;
  return key === undefined ? undefined : { key, toldAt: mailedAt };
}
