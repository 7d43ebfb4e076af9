import type { Cause } from '../cause.js';
import { diagnoseFix, stopFix } from './refresh-fixes.js';

export const refreshAlreadyRunning = {
  id: 'refresh-already-running',
  outlook: 'may-clear',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      "A call was refused because a refresh is in progress. A group runs one refresh at a time. A refresh with a desired configuration also locks the group's launch template and mixed instances policy.",
    confirm: 'The message says so. `diagnose GROUP` shows what the running refresh waits for.',
    fix: 'Wait for the refresh to finish, or cancel it. Then repeat the call.',
  },
  sentences: [
    /\bInstance Refresh is already in progress/i,
    /\bblocks the execution of this Instance Refresh/i,
    /\bactive instance refresh with a desired configuration/i,
    /\bnot available for update while the instance refresh/i,
  ],
  codes: ['InstanceRefreshInProgress', 'InstanceRefreshInProgressFault'],

  explain({ message }, snapshot) {
    const locked = /desired configuration|for update/i.test(message);
    return {
      headline: locked
        ? 'the group cannot be changed while its instance refresh runs'
        : 'another instance refresh is still running',
      evidence: [
        locked
          ? "A refresh with a desired configuration locks the group's launch template and mixed instances policy."
          : 'A group runs one refresh at a time.',
        'A refresh that is paused at a checkpoint, baking or rolling back still counts.',
      ],
      fixes: [
        diagnoseFix('Wait for it to finish, then try again.', { wait: true }),
        stopFix(snapshot, 'If you cannot wait'),
      ],
    };
  },
} satisfies Cause;
