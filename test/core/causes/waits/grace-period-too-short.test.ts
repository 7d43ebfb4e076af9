import { expect } from 'vitest';
import { at, template } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launchHook, looping, target, watched, written } from '../../timing/fixtures.js';

const stack = (group = {}, rest = {}) => ({
  snapshot: written('cloudformation', {
    group: { healthCheckTypes: ['ELB'], targetGroups: ['Targets'], ...group },
    ...rest,
  }),
});
const nowHealthy = (sample, options = {}) => ({
  account: looping({ age: 260, TargetHealthDescriptions: [target(1, 'healthy')], ...options }),
  observed: { health: sample ? [sample] : [] },
});

causeSuite('grace-period-too-short', {
  finds: {
    'an instance that passes late while others were replaced': {
      ...nowHealthy(watched(1, 260, 140)),
      note: { basis: 'confirmed', facts: { healthyWithin: 260 } },
      mail: 'at-once',
      check: (note, { notes }) => {
        expect(edits(note)).toEqual([['gracePeriod', 420]]);
        expect(notes.map(({ cause }) => cause)).not.toContain('instances-never-healthy');
      },
    },
    'bounds on both sides of the grace period, as advice': {
      ...nowHealthy(watched(1, 260, 40)),
      note: { basis: 'suspected' },
      mail: 'advice',
    },
    'a healthy instance after a loop, seen in a single look, as info': { ...nowHealthy(), note: { severity: 'info' } },
    'a short grace period in a template': { ...stack({ gracePeriod: 30 }), note: { severity: 'warning' } },
    'a template that sets none': { ...stack(), note: { facts: { gracePeriod: 0 } } },
  },
  silent: {
    'instances that never pass': { account: looping() },
    'one replaced instance': nowHealthy(watched(1, 260, 140), { rounds: 1 }),
    'a pass that ends a run of 404s': nowHealthy(watched(1, 260, 140, undefined, { answered: true })),
    'a pass on a newer template': nowHealthy(watched(1, 260, 140), {
      LaunchTemplateVersions: [template({}, { CreateTime: at(-300) })],
    }),
    'a slow start from last week': { account: looping(), observed: { health: [watched(90, 7 * 86_400, 140, 260)] } },
    'a grace period that has been raised': nowHealthy(watched(1, 260, 140), {
      fields: { HealthCheckGracePeriod: 420 },
    }),
    'a minute in a template': stack({ gracePeriod: 60 }),
    'EC2 checks': stack({ gracePeriod: 0, healthCheckTypes: ['EC2'] }),
    'a launch hook that covers the start': stack({ gracePeriod: 0 }, { hooks: [launchHook(300)] }),
    'a value that is not resolved': stack({}, { deploy: { unresolved: ['gracePeriod'] } }),
  },
});
