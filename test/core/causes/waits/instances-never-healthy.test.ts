import { expect } from 'vitest';
import { instances } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { answering, edits, launchOf, looping, refusing, takenOut, target } from '../../timing/fixtures.js';

const loop = (options) => ({ account: looping(options) });
const targets = (...all) => loop({ TargetHealthDescriptions: all });
const firstFix = (text) => (note) => expect(note.fixes[0].summary).toContain(text);

causeSuite('instances-never-healthy', {
  finds: {
    "a loop at full size, with the target's reason and no longer wait": {
      ...targets(answering(1, 404)),
      note: { severity: 'error', basis: 'confirmed', facts: { replaced: 4, reason: 'Target.ResponseCodeMismatch' } },
      mail: 'at-once',
      check: (note) => {
        expect(note.headline).toContain('404');
        expect(note.fixes[0].summary).toContain('"/ready"');
        expect(edits(note)).toEqual([]);
      },
    },
    'a server error': { ...targets(answering(1, 503)), check: firstFix('Its log') },
    'checks that time out': { ...targets(target(1, 'unhealthy', 'Target.Timeout')), check: firstFix('security group') },
    'a closed port': { ...loop(), check: firstFix('start at boot') },
    'a loop beside an old instance that still serves': loop({
      fields: { DesiredCapacity: 2, Instances: instances(2) },
      TargetHealthDescriptions: [refusing(1), target(2, 'healthy')],
    }),
    "another group's failing target, without quoting it": {
      ...targets(answering(77, 404), target(1, 'initial')),
      note: { basis: 'suspected' },
    },
    'target health that cannot be read': {
      ...loop({ TargetHealthDescriptions: undefined }),
      note: { basis: 'suspected' },
    },
    'failing status checks': { ...loop({ why: 'an EC2 instance status checks failure' }), check: firstFix('boot log') },
    'a loop that someone paused an hour ago': {
      ...loop({ age: 3600, fields: { SuspendedProcesses: [{ ProcessName: 'ReplaceUnhealthy' }] } }),
      check: (note) => expect(note.fixes[1].snippet).toContain('resume-processes'),
    },
    'a pasted reason, as a suspicion': {
      message: 'Health checks failed with these codes: [302]',
      note: { basis: 'suspected', severity: 'warning' },
    },
  },
  silent: {
    'one replaced instance': loop({ rounds: 1 }),
    'two replaced instances': loop({ rounds: 2 }),
    'one batch, replaced once': loop({
      Activities: [10, 11, 12].flatMap((n) => [takenOut(n, -120 - n), launchOf(n, -400)]),
    }),
    'old instances that fall ill': loop({
      Activities: [10, 11, 12].flatMap((n, i) => [takenOut(n, -120 - 240 * i), launchOf(n, -86_400)]),
    }),
    'a loop that ended with a healthy instance': targets(target(1, 'healthy')),
    'a loop that stopped half an hour ago': loop({ age: 1800, TargetHealthDescriptions: undefined }),
    'Spot interruptions': loop({ why: 'an EC2 health check indicating it has been terminated or stopped' }),
    'workers that retire themselves': loop({ why: 'a user health-check' }),
    'a group that was scaled to zero': loop({ fields: { DesiredCapacity: 0, Instances: [] } }),
  },
});
