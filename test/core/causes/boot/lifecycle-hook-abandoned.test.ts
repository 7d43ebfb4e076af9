import { expect } from 'vitest';
import { failed, group, hook, instanceId, launched } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { textOf } from '../launch-template/launch-cases.js';

const said = (result) =>
  `Instance failed to complete user's Lifecycle Action: Lifecycle Action with token 0badc0de was abandoned: ${result}`;
const TIMEOUT = said('Heartbeat Timeout');
const ABANDON = said('Lifecycle Action Completed with ABANDON Result');
const lost = (message, seconds = -30) =>
  failed(message, seconds, {
    StatusCode: 'Cancelled',
    Description: `Launching a new EC2 instance: ${instanceId(7)}.  Status Reason: ${message}`,
  });
const account = (Activities, fields) => ({ Activities, LifecycleHooks: [hook(fields)] });

const viaPool = (way, activity) => ({
  ...activity,
  Description: `Launching a new EC2 instance ${way} warm pool: ${instanceId(7)}`,
});

causeSuite('lifecycle-hook-abandoned', {
  finds: {
    'an ABANDON answer, with the instance to look at': {
      account: account([lost(ABANDON)]),
      note: { basis: 'confirmed', facts: { hook: 'prepare', instanceId: instanceId(7) } },
      mail: 'at-once',
      check: (note) => expect(textOf(note)).toContain('will not help'),
    },
    'a timeout that no good launch came near': {
      account: account([lost(TIMEOUT), lost(TIMEOUT, -400), launched(-3000, 60)]),
      mail: 'at-once',
      check: (note) => expect(textOf(note)).not.toContain('asg-guardrail tune'),
    },
    'a timeout that a good launch came near': {
      account: account([lost(TIMEOUT), launched(-3000, 290)]),
      check: (note) => expect(note.fixes[0].snippet).toContain('asg-guardrail tune shop'),
    },
    'one loss after a good launch, mailed only if it lasts': {
      account: account([lost(ABANDON), launched(-3000)]),
      mail: 'if-lasting',
    },
    "CodeDeploy's hook": {
      account: account([lost(ABANDON)], {
        LifecycleHookName: 'CodeDeploy-managed-automatic-launch-deployment-hook-shop',
      }),
      check: (note) => expect(note.fixes[0].snippet).toContain('list-deployments'),
    },
    'a timeout that only warm-up brought a good launch near': {
      account: {
        ...account([lost(TIMEOUT), launched(-3000, 290)]),
        AutoScalingGroups: [group({ DefaultInstanceWarmup: 240 })],
      },
      check: (note) => expect(textOf(note)).toContain('took up to 50 s, so more time is unlikely to help'),
    },
    "a timeout of CodeDeploy's hook, which is not slow work": {
      account: account([lost(TIMEOUT), launched(-3000, 290)], { LifecycleHookName: 'CodeDeploy-managed-shop' }),
      check: (note) => {
        expect(textOf(note)).toContain('not slow work');
        expect(textOf(note)).not.toContain('asg-guardrail tune');
      },
    },
    'timeouts out of a warm pool that keeps filling': {
      account: account([
        viaPool('into', launched(-1100, 280)),
        viaPool('from', lost(TIMEOUT, -1200)),
        viaPool('into', launched(-3000, 280)),
      ]),
      mail: 'at-once',
      check: (note) => expect(note.fixes[0].summary).toContain('on every boot'),
    },
    'a timeout out of a warm pool that others have left': {
      account: account([
        viaPool('from', lost(TIMEOUT)),
        viaPool('from', launched(-2000)),
        viaPool('into', launched(-3000)),
      ]),
      check: (note) => expect(textOf(note)).not.toContain('on every boot'),
    },
    'a message cut short': {
      message: "Instance failed to complete user's Lifecycle Action: Lifec",
      note: { basis: 'message-only' },
    },
  },
  silent: {
    'a timeout before a launch out of the warm pool that worked': {
      account: account([viaPool('from', launched(-1100)), viaPool('from', lost(TIMEOUT, -1200))]),
    },
    'a timeout into the warm pool, which has filled since': {
      account: account([viaPool('into', launched(-1100)), viaPool('into', lost(TIMEOUT, -1200))]),
    },
    'a hook that was removed since': { account: { Activities: [lost(ABANDON)] } },
    'a timeout when the hook now continues': { account: account([lost(TIMEOUT)], { DefaultResult: 'CONTINUE' }) },
    "a message broker's heartbeat": { message: 'Connection closed: Heartbeat Timeout' },
  },
});
