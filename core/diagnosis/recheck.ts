import { hasTrait } from '../causes/catalogue.js';
import type { FixDraft } from '../causes/cause.js';
import { writeSnippet } from '../dialects/snippet.js';
import type { Fix } from '../model/note.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Instant } from '../model/time.js';
import { applyChanges } from './apply-changes.js';
import { type Found, inspectAll } from './findings.js';

/** Whether the edit clears the fault and brings on no error that was not there before. */
function isSound(draft: FixDraft, own: Found, before: readonly Found[], snapshot: Snapshot, now: Instant): boolean {
  if (!draft.changes?.length) return true;
  return inspectAll(applyChanges(snapshot, draft.changes, now), now).every(({ cause, finding }) => {
    if (cause === own.cause) return false;
    const harmful = finding.severity === undefined ? hasTrait(cause.id, 'failsLaunches') : finding.severity === 'error';
    return !harmful || before.some((found) => found.cause === cause);
  });
}

/** A finding's fixes that hold up on a copy of the snapshot, spelt in its dialect. */
export function soundFixes(own: Found, all: readonly Found[], snapshot: Snapshot, now: Instant): Fix[] {
  return own.finding.fixes
    .filter((draft) => isSound(draft, own, all, snapshot, now))
    .map(({ summary, changes = [], snippet = '', checked = [], notChecked = [] }) => ({
      summary,
      snippet: [changes.length > 0 ? writeSnippet(changes, snapshot) : '', snippet].filter(Boolean).join('\n'),
      checked,
      notChecked,
      changes,
    }));
}
