import type { Cause } from './cause.js';
import { launchCallFix } from './shared/launch-call-fix.js';
import { LAUNCH_FAULT } from './traits.js';

export const unknown = {
  id: 'unknown',
  outlook: 'unknown',
  traits: LAUNCH_FAULT,
  doc: {
    meaning: 'A launch failed with a message that names no cause in this catalogue.',
    confirm: 'Nothing is confirmed. The full message is quoted, and the deployed stack counts it in a metric.',
    fix: "Read the message. CloudTrail has the EC2 call that Auto Scaling made, with EC2's own error code.",
  },
  explain: (_said, snapshot) => ({
    headline: 'a launch failed for a reason that asg-guardrail does not recognize',
    evidence: ["AWS's message matches no known cause."],
    fixes: [
      launchCallFix(snapshot, "Find the failed call in CloudTrail. It has the full request and EC2's error code."),
    ],
  }),
} satisfies Cause;
