import { causeSuite } from '../../../support/cause-suite.js';
import { says, written } from './fixtures.js';

const LATEST = { ref: { version: '$Latest' } };

causeSuite('refresh-never-triggered', {
  finds: {
    $Latest: { ...written({}, LATEST), note: { severity: 'warning' }, check: says('latest_version') },
    '$Default, as info': { ...written({}, { ref: { version: '$Default' } }), note: { severity: 'info' } },
  },
  silent: {
    'a computed version': written({}),
    'a group with no refresh': written({}, { ...LATEST, deploy: { refresh: undefined } }),
    'a template': written({}, { ...LATEST, tool: 'cloudformation' }),
  },
});
