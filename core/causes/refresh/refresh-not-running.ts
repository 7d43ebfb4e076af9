import type { Cause } from '../cause.js';
import { describeFix } from './refresh-fixes.js';

export const refreshNotRunning = {
  id: 'refresh-not-running',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning: 'A call to cancel or roll back a refresh was refused, because no refresh is in progress.',
    confirm: "The message says so. The group's list of refreshes shows how the last one ended.",
    fix: 'A refresh that has ended cannot be rolled back: start a new one to the old version. A script that cancels before it starts can ignore this error.',
  },
  sentences: [
    /\bNo in[ -]progress[a-z, ]{0,60} Instance Refresh(?: found for Auto Scaling group (?<group>[^\s"']{0,254}[^\s"'.]))?/i,
  ],
  wrappers: [/(?:pending|cancelling|baking) Instance Refresh found for Auto Scaling group/i],
  codes: ['ActiveInstanceRefreshNotFound', 'ActiveInstanceRefreshNotFoundFault'],

  explain({ message }) {
    // Only a refresh that has started can be rolled back, so that refusal does not list "pending".
    const cancelling = /CancelInstanceRefresh|pending/i.test(message);
    return {
      headline: `there is no running instance refresh to ${cancelling ? 'cancel' : 'roll back'}`,
      evidence: ['The last refresh has ended, or none was started. The call changed nothing.'],
      fixes: [
        describeFix('See how the last refresh ended.'),
        {
          summary: cancelling
            ? 'If a script cancels before each deploy, let it ignore the error ActiveInstanceRefreshNotFound.'
            : 'To undo a refresh that has ended, deploy the old launch template version with a new refresh.',
        },
      ],
      severity: cancelling ? 'warning' : 'error',
    };
  },
} satisfies Cause;
