import { groupOf } from '../../model/snapshot.js';
import type { Cause } from '../cause.js';
import { isUnresolved } from './unresolved.js';

const WHY = 'A rolling update needs room to replace one instance while the others stay in service.';

export const rollingUpdateInvalid = {
  id: 'rolling-update-invalid',
  outlook: 'needs-change',
  traits: [],
  doc: {
    meaning: "A rolling update's MinInstancesInService is not under the group's MaxSize, so CloudFormation refuses it.",
    confirm: 'The two numbers are compared in the template.',
    fix: 'Raise MaxSize to one more than MinInstancesInService, or lower MinInstancesInService.',
  },
  sentences: [
    /MinInstancesInService(?: \(?\d{1,6}\)?)? must be less than/i,
    /must be less than the autoscaling group's MaxSize/i,
  ],

  inspect(snapshot) {
    const min = snapshot.deploy?.rollingUpdate?.minInService;
    const max = groupOf(snapshot)?.max;
    // A replacing update takes precedence, and the rolling one then never runs.
    if (!min || max === undefined || min < max || snapshot.deploy?.replacingUpdate) return undefined;
    if (isUnresolved(snapshot, 'minInstancesInService', 'maxSize')) return undefined;
    const lower = Math.max(0, max - 1);
    const loss =
      lower === 0
        ? 'The group then has no instance in service during an update.'
        : 'Fewer instances serve during an update.';
    return {
      headline: `a rolling update cannot keep ${min} in service when MaxSize is ${max}`,
      evidence: [
        `MinInstancesInService must be less than MaxSize. ${WHY}`,
        'Every update that replaces instances will fail.',
      ],
      facts: { minInstancesInService: min, maxSize: max },
      // The stack can still be created. Only a later update is sure to fail.
      severity: 'warning',
      fixes: [
        {
          summary: `Raise MaxSize to ${min + 1}. A scaling policy can then also go that high.`,
          changes: [{ setting: 'maxSize', from: max, to: min + 1 }],
        },
        {
          summary: `Lower MinInstancesInService to ${lower}. ${loss}`,
          changes: [{ setting: 'minInstancesInService', from: min, to: lower }],
        },
      ],
    };
  },

  explain: () => ({
    headline: "the rolling update's MinInstancesInService is not less than MaxSize",
    evidence: [WHY],
    fixes: [
      {
        advises: 'maxSize',
        summary: 'Raise MaxSize to MinInstancesInService plus one. A scaling policy can then also go that high.',
      },
      {
        advises: 'minInstancesInService',
        summary: 'Lower MinInstancesInService to MaxSize minus one. Fewer instances serve during an update.',
      },
    ],
  }),
} satisfies Cause;
