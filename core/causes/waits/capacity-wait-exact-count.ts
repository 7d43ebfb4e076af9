import type { Cause, FixDraft } from '../cause.js';
import { bareTimeout, commandFor, TERRAFORM_VALUES } from './timeout-text.js';

export const capacityWaitExactCount = {
  id: 'capacity-wait-exact-count',
  outlook: 'needs-change',
  traits: ['givesNoReason'],
  doc: {
    meaning:
      'When a size changes, Terraform waits for exactly the larger of `min_size` and `desired_capacity`. A scaling policy, a protected instance or instance weights can keep the group at another count.',
    confirm: 'The message shows the two counts. Terraform adds up weights, so one instance can count for many.',
    fix: 'Turn the wait off with `wait_for_capacity_timeout = "0"` and run `asg-guardrail diagnose GROUP --wait` after the apply. If a policy sets the size, also leave `desired_capacity` out.',
  },
  wrappers: [
    bareTimeout(/Need exactly \d{1,6} healthy instances in ASG(?!, have 0\b)/),
    /want exactly \d{1,6} healthy instance\(s\) in Auto(?! Scaling Group, have 0\b)/i,
  ],
  values: TERRAFORM_VALUES,
  symptomOf: ['blocksCapacity'],

  explain({ values }) {
    const { have, wanted } = values;
    const over = Number(have) > Number(wanted);
    const diagnose = commandFor('diagnose', values);
    const look: FixDraft = { summary: 'First see whether launches failed or were held.', actions: [diagnose] };
    return {
      headline:
        have && wanted
          ? `Terraform waited for a count of exactly ${wanted}, and the group had ${have}`
          : 'Terraform waited for an exact count that the group did not have',
      evidence: [
        'When a size changes, Terraform waits for exactly the larger of min_size and desired_capacity.',
        over
          ? 'A scaling policy or scale-in protection can keep the group above that. Weights count too: one instance of weight 100 counts as 100.'
          : 'A scaling policy may have lowered the size during the wait, or some launches did not finish.',
      ],
      outlook: over ? 'needs-change' : 'unknown',
      fixes: [
        ...(over ? [] : [look]),
        {
          summary: "Turn Terraform's wait off, and run this command after the apply. It follows the group's real size.",
          changes: [{ setting: 'capacityWait', from: null, to: 0 }],
          actions: [commandFor('diagnose', values, { wait: true })],
        },
      ],
    };
  },
} satisfies Cause;
