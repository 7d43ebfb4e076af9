import { capacityOf, isStuck } from '../../model/group.js';
import type { Subject } from '../../model/note.js';
import { groupOf, isBeforeDeploy } from '../../model/snapshot.js';
import { awsCommand } from '../../text/quote.js';
import { listed } from '../../text/words.js';
import type { Cause, FixDraft } from '../cause.js';
import { isUnresolved } from './unresolved.js';

const AFTER_A_DAY = 'AWS suspends launches after they have failed for about a day. It does not resume them.';

function resumeFix(subject: Subject, processes: string[], summary: string): FixDraft {
  return {
    summary,
    snippet: awsCommand(subject, 'autoscaling resume-processes', {
      'auto-scaling-group-name': subject.group ?? 'GROUP',
      'scaling-processes': processes,
    }),
  };
}

export const launchesSuspended = {
  id: 'launches-suspended',
  outlook: 'needs-change',
  traits: ['blocksCapacity', 'defeatsWaits'],
  doc: {
    meaning: `The group is short of instances and does not try to launch any, because its Launch process is suspended. A person or a tool can do that. ${AFTER_A_DAY}`,
    confirm: "The group lists its suspended processes, each with AWS's reason.",
    fix: 'Fix any launch fault, then resume the Launch process.',
  },
  wrappers: [
    /ProcessName"?: "?Launch\b"?,? "?SuspensionReason|SuspensionReason"?: "[^"]{1,255}", "?ProcessName"?: "Launch"/i,
    /\bLaunch(?: process)? (?:is|has been) suspended/i,
    /while (?:the )?Launch process is suspended|\badministrative(?:ly)? suspen/i,
  ],

  inspect(snapshot) {
    const group = groupOf(snapshot);
    const launch = group?.suspended.find(({ process }) => process === 'Launch');
    if (!group || !launch || group.deleting || !isStuck(group)) return undefined;
    if (isUnresolved(snapshot, 'suspendedProcesses')) return undefined;
    const from = group.suspended.map(({ process }) => process);
    const others = from.filter((process) => process !== 'Launch');
    const inCode: FixDraft = {
      summary: 'If your code suspends Launch, remove it there too, or the next deploy suspends it again.',
      changes: [{ setting: 'suspendedProcesses', from, to: others }],
    };
    if (isBeforeDeploy(snapshot)) {
      return {
        headline: 'the Launch process is suspended, so the group cannot add or replace an instance',
        evidence: [`The desired capacity is ${capacityOf(group).desired}.`],
        severity: 'info',
        fixes: [
          { ...inCode, summary: 'Remove Launch from the suspended processes, unless you want to stop all launches.' },
        ],
      };
    }

    const byAws = /administrative/i.test(launch.reason ?? '');
    const together = group.suspended.filter(({ reason }) => reason === launch.reason).map(({ process }) => process);
    const resume = byAws
      ? resumeFix(snapshot.subject, together, 'Fix the fault that made launches fail, then resume.')
      : resumeFix(snapshot.subject, ['Launch'], 'Resume launches, unless someone has paused the group on purpose.');
    return {
      headline: byAws ? 'AWS has suspended launches' : 'launches are suspended',
      evidence: [
        'The Launch process is suspended, so the group does not try to add the missing instances.',
        ...(byAws ? [AFTER_A_DAY] : []),
        ...(others.length > 0 ? [`Also suspended: ${listed(others, 9)}.`] : []),
      ],
      facts: { suspendedProcesses: from },
      awsSaid: launch.reason,
      fixes: byAws || snapshot.dialect !== 'terraform' ? [resume] : [resume, inCode],
    };
  },

  explain: (_said, { subject }) => ({
    headline: 'launches are suspended',
    evidence: ['While the Launch process is suspended, the group adds no instance.', AFTER_A_DAY],
    fixes: [resumeFix(subject, ['Launch'], 'Fix any fault that made launches fail, then resume them.')],
  }),
} satisfies Cause;
