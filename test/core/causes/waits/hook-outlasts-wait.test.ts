import { expect } from 'vitest';
import { unreadable } from '../../../../core/model/fact.js';
import { group, hook, instances } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, history, launchHook, spread, written } from '../../timing/fixtures.js';

const code = (tool, deploy, hooks = [launchHook(1500)], group = {}) => ({
  snapshot: written(tool, { deploy, hooks, group }),
});
const live = (keys = {}) => ({ account: { LifecycleHooks: [hook({ HeartbeatTimeout: 1500 })], ...keys } });
const running = (durations) =>
  live({ AutoScalingGroups: [group({ Instances: instances(2) })], Activities: history(durations) });

causeSuite('hook-outlasts-wait', {
  finds: {
    'a plan, with both ways out': {
      ...code('terraform', { capacityWait: 600 }),
      note: { severity: 'warning' },
      check: (note) =>
        expect(edits(note)).toEqual([
          ['capacityWait', 1800],
          ['hookHeartbeat', 300],
        ]),
    },
    'both waits of a template': {
      ...code('cloudformation', { signalTimeout: 300, rollingUpdate: { waitsForSignals: true } }),
      check: (note) =>
        expect(edits(note)).toEqual([
          ['signalTimeout', 2100],
          ['pauseTime', 2100],
        ]),
    },
    'a hook that no pause time can cover': {
      ...code('cloudformation', { rollingUpdate: { waitsForSignals: true } }, [launchHook(7200)]),
      check: (note) => expect(edits(note)).toEqual([]),
    },
    'a live group that is short, as advice': {
      ...live(),
      note: { severity: 'warning', basis: 'suspected' },
      mail: 'advice',
    },
    'a slow group that runs well, with the number that tune gives': {
      ...running(spread(20, 500, 700)),
      note: { severity: 'info' },
      check: (note) => expect(note.fixes[0].summary).toBe('Let the deploy wait 1440 s.'),
    },
  },
  silent: {
    'a wait that is long enough': code('terraform', { capacityWait: 1800 }),
    'a wait that is off': code('terraform', { capacityWait: 0 }),
    'a wait that is not resolved': code('terraform', { unresolved: ['capacityWait'] }),
    'a heartbeat that is not resolved': code('terraform', { unresolved: ['hookHeartbeat'] }),
    'hooks that were not read': code('terraform', {}, unreadable('not-read')),
    'a terminating hook': code('terraform', {}, [launchHook(1500, { transition: 'terminating' })]),
    'a group of no instances': code('terraform', {}, [launchHook(1500)], { min: 0 }),
    'a pause that waits for no signal': code('cloudformation', {
      rollingUpdate: { pauseTime: 60, waitsForSignals: false },
    }),
    'launches that always end early': running(spread(5, 50, 90)),
    'a live group that Terraform does not deploy': { ...live(), dialect: 'cdk' },
  },
});
