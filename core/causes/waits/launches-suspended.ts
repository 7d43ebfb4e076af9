import { aws } from '../../model/action.js';
import { toolOf } from '../../model/dialect.js';
import { capacityOf, isStuck } from '../../model/group.js';
import { distinct } from '../../model/lists.js';
import { groupOf, isBeforeDeploy } from '../../model/snapshot.js';
import { listed } from '../../text/words.js';
import type { Cause, FixDraft } from '../cause.js';
import { processesInTheWay } from '../shared/processes.js';
import { isUnresolved } from './unresolved.js';

const AFTER_A_DAY = 'AWS suspends launches after they have failed for about a day. It does not resume them.';

function resumeFix(processes: string[], summary: string): FixDraft {
  return {
    summary,
    actions: [aws('autoscaling resume-processes', { 'scaling-processes': processes })],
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
    const blocking = processesInTheWay(snapshot);
    const others = from.filter((process) => process !== 'Launch');
    const inCode: FixDraft = {
      summary: `If your code suspends ${listed(blocking, 6, 'or')}, remove that there too, or the next deploy undoes the fix.`,
      changes: [{ setting: 'suspendedProcesses', from, to: from.filter((process) => !blocking.includes(process)) }],
    };
    if (isBeforeDeploy(snapshot)) {
      return {
        headline: 'the Launch process is suspended, so the group cannot add or replace an instance',
        evidence: [`The desired capacity is ${capacityOf(group).desired}.`],
        severity: 'info',
        fixes: [
          {
            ...inCode,
            summary: `Remove ${listed(blocking)} from the suspended processes, unless you want to stop all launches.`,
          },
        ],
      };
    }

    const byAws = /administrative/i.test(launch.reason ?? '');
    const together = group.suspended.filter(({ reason }) => reason === launch.reason).map(({ process }) => process);
    const resume = byAws
      ? {
          ...resumeFix(distinct([...together, ...blocking]), 'Fix the fault that made launches fail, then resume.'),
          later: true,
        }
      : resumeFix(blocking, `Resume ${listed(blocking)}, unless someone has paused the group on purpose.`);
    // Of the deploy tools, only Terraform can suspend a process for good.
    const mayBeInCode = !byAws && toolOf(snapshot.dialect) === 'terraform';
    return {
      headline: byAws ? 'AWS has suspended launches' : 'launches are suspended',
      evidence: [
        'The Launch process is suspended, so the group does not try to add the missing instances.',
        ...(byAws ? [AFTER_A_DAY] : []),
        ...(others.length > 0 ? [`Also suspended: ${listed(others, 9)}.`] : []),
      ],
      facts: { suspendedProcesses: from },
      awsSaid: launch.reason,
      fixes: mayBeInCode ? [resume, { ...inCode, codeOnly: true }] : [resume],
    };
  },

  explain: () => ({
    headline: 'launches are suspended',
    evidence: ['While the Launch process is suspended, the group adds no instance.', AFTER_A_DAY],
    fixes: [resumeFix(['Launch'], 'Fix any fault that made launches fail, then resume them.')],
  }),
} satisfies Cause;
