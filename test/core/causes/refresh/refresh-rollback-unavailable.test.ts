import { causeSuite } from '../../../support/cause-suite.js';
import { edits, says, written } from './fixtures.js';

const ON = { autoRollback: true };

causeSuite('refresh-rollback-unavailable', {
  finds: {
    $Latest: {
      ...written(ON, { ref: { version: '$Latest' } }),
      note: { severity: 'error' },
      check: says('latest_version'),
    },
    $Default: { ...written(ON, { ref: { version: '$Default' } }), check: edits(['autoRollback', false]) },
    'an SSM image': { ...written(ON, { imageId: 'resolve:ssm:/shop/image' }), check: says('SSM parameter') },
    'a launch configuration': written(ON, { ref: { kind: 'configuration' } }),
    'no desired configuration, pasted': {
      message:
        'The request isn’t valid. The AutoRollback parameter cannot be set to true when the DesiredConfiguration parameter is empty.',
      check: says('needs a desired configuration'),
    },
    'a refused rollback, pasted': {
      message:
        "An error occurred (IrreversibleInstanceRefresh) when calling the RollbackInstanceRefresh operation: This Auto Scaling group's launch template version isn't compatible with a rollback.",
      check: says('numbered', 'cancel the refresh'),
    },
  },
  silent: {
    'a computed version': written(ON),
    'a numbered version': written(ON, { ref: { version: '4' } }),
    'a version that could not be resolved': written(ON, {
      ref: { version: '$Default' },
      deploy: { unresolved: ['templateVersion'] },
    }),
    '$Latest with auto-rollback off': written({ autoRollback: false }, { ref: { version: '$Latest' } }),
  },
});
