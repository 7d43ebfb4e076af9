import type { Change } from '../../model/change.js';
import { ifKnown } from '../../model/fact.js';
import { isLaunchKnown } from '../../model/launch-facts.js';
import type { Snapshot } from '../../model/snapshot.js';
import { capitalised } from '../../text/words.js';
import type { Cause, Finding } from '../cause.js';
import { affectsOnlySomeSources, type ReadSource, readSources, sourceLabel } from '../shared/sources.js';
import { LAUNCH_FAULT } from '../traits.js';

/** The sources that allow IMDSv1, or leave it to the image. */
function notRequiring(snapshot: Snapshot): ReadSource[] {
  const byDefault = ifKnown(snapshot.metadataDefaults)?.httpTokens;
  return readSources(snapshot).filter(({ settings }) => (settings.httpTokens ?? byDefault) !== 'required');
}

function refused(snapshot: Snapshot, users: ReadSource[]): Finding {
  const change = (of?: string, from?: string): Change => ({
    setting: 'httpTokens',
    of,
    from: from ?? null,
    to: 'required',
  });
  return {
    headline: 'the account enforces IMDSv2, and the launch allows IMDSv1',
    evidence: [
      'HttpTokensEnforced is on for this account and Region.',
      ...users.map(({ source, settings }) =>
        settings.httpTokens
          ? `${capitalised(sourceLabel(source))} sets HttpTokens to ${settings.httpTokens}.`
          : `${capitalised(sourceLabel(source))} does not set HttpTokens.`,
      ),
    ],
    fixes: [
      {
        summary:
          'Require IMDSv2. Scripts that read instance metadata must send a token; containers need a hop limit of 2.',
        changes: users.length > 0 ? users.map((use) => change(use.source.key, use.settings.httpTokens)) : [change()],
        notChecked: ['whether the software on the instances uses IMDSv1'],
      },
    ],
    partial: affectsOnlySomeSources(
      snapshot,
      users.map(({ source }) => source),
    ),
  };
}

export const imdsv2Required = {
  id: 'imdsv2-required',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  doc: {
    meaning: 'The account enforces version 2 of the instance metadata service, and the launch would allow version 1.',
    confirm: "The account's metadata defaults are compared with the template's HttpTokens.",
    fix: 'Set HttpTokens to required.',
  },
  sentences: [
    /\bcan(?:'t|not) launch instances with IMDSv1/i,
    /httpTokensEnforced is (?:enabled|on)|to disable httpTokensEnforced/i,
    /launch the instance with httpTokens ?= ?required/i,
  ],
  needs: () => ['metadata-defaults'],

  inspect(snapshot, _now, said) {
    if (ifKnown(snapshot.metadataDefaults)?.httpTokensEnforced !== 'enabled') return undefined;
    // An image can require IMDSv2 by itself, so only a failure convicts a template that says nothing.
    const users = notRequiring(snapshot).filter(({ settings }) => said || settings.httpTokens);
    return users.length > 0 ? refused(snapshot, users) : undefined;
  },

  explain(_said, snapshot) {
    const users = notRequiring(snapshot);
    const lifted = ifKnown(snapshot.metadataDefaults)?.httpTokensEnforced === 'disabled';
    return lifted || (users.length === 0 && isLaunchKnown(snapshot)) ? undefined : refused(snapshot, users);
  },
} satisfies Cause;
