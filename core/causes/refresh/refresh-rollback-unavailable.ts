import type { Cause, FixDraft } from '../cause.js';
import { pinVersionFix } from './refresh-fixes.js';
import { asksForAutoRollback, type Obstacle, rollbackObstacle, writtenVersion } from './rollback-obstacle.js';

const NEEDS: Record<Obstacle, string> = {
  version: 'A rollback needs a numbered launch template version on the group, not $Latest or $Default.',
  alias: 'A rollback needs an image id in the launch template, not an SSM parameter.',
  configuration: 'A rollback needs a desired configuration, and only a launch template can be one.',
};

const TURN_OFF: FixDraft = {
  summary: 'Turn auto-rollback off. A failed refresh then leaves its new instances in place.',
  changes: [{ setting: 'autoRollback', from: true, to: false }],
};

function removeObstacle(obstacle: Obstacle): FixDraft {
  if (obstacle === 'version') return pinVersionFix('Give the group the number of the version.');
  return obstacle === 'alias'
    ? { summary: 'Read the SSM parameter when you deploy, and put the image id itself in the launch template.' }
    : { summary: 'Start the refresh with a desired configuration that names a numbered launch template version.' };
}

function obstacleIn(message: string): Obstacle | undefined {
  if (/\$Latest|\$Default|template version/i.test(message)) return 'version';
  if (/Systems Manager|\bSSM\b/i.test(message)) return 'alias';
  return /desired ?configuration/i.test(message) ? 'configuration' : undefined;
}

export const refreshRollbackUnavailable = {
  id: 'refresh-rollback-unavailable',
  outlook: 'needs-change',
  traits: ['aboutRefresh'],
  doc: {
    meaning:
      'Auto-rollback is on, or a rollback was asked for, and AWS refuses it. A rollback needs a desired configuration, a numbered launch template version on the group, and an image id that is not an SSM parameter.',
    confirm: "The code's launch template version and image are read.",
    fix: 'Use a numbered version and a plain image id, or turn auto-rollback off.',
  },
  sentences: [
    /\bAutoRollback parameter (?:cannot|can't) be set/i,
    /\bSet AutoRollback to false/i,
    /\b(?:isn't|is not) compatible with a rollback/i,
    /\bRollbacks (?:are not|aren't) supported when|not supported when the Auto Scaling group uses the launch template's/i,
    /\binstance refresh (?:cannot|can't) be rolled back/i,
  ],
  codes: ['IrreversibleInstanceRefresh', 'IrreversibleInstanceRefreshFault'],

  inspect(snapshot) {
    const obstacle = asksForAutoRollback(snapshot) ? rollbackObstacle(snapshot) : undefined;
    if (!obstacle) return undefined;
    const uses = {
      version: `launch template version ${writtenVersion(snapshot)}`,
      alias: 'an image from an SSM parameter',
      configuration: 'a launch configuration',
    }[obstacle];
    const fix =
      obstacle === 'configuration'
        ? { summary: 'Replace the launch configuration with a launch template.' }
        : removeObstacle(obstacle);
    return {
      headline: `auto-rollback cannot work with ${uses}`,
      evidence: [NEEDS[obstacle], 'AWS refuses to start such a refresh, after Terraform has updated the group.'],
      facts: { version: writtenVersion(snapshot) },
      fixes: [fix, TURN_OFF],
      severity: 'error',
    };
  },

  explain({ message }) {
    const obstacle = obstacleIn(message);
    const obstacles: Obstacle[] = obstacle ? [obstacle] : ['version', 'alias', 'configuration'];
    const byHand = { summary: 'To go back now, cancel the refresh and start a new one to the old version.' };
    return {
      headline: 'AWS cannot roll this instance refresh back',
      evidence: obstacles.map((one) => NEEDS[one]),
      fixes: [
        ...(/RollbackInstanceRefresh|Irreversible|be rolled back/i.test(message) ? [byHand] : []),
        ...obstacles.map((one) => removeObstacle(one)),
        ...(/AutoRollback|StartInstanceRefresh/i.test(message) ? [TURN_OFF] : []),
      ],
    };
  },
} satisfies Cause;
