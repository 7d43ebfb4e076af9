import { expect } from 'vitest';
import { failed, hook, instanceId, launched } from '../../../support/account.js';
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
    'a message cut short': {
      message: "Instance failed to complete user's Lifecycle Action: Lifec",
      note: { basis: 'message-only' },
    },
  },
  silent: {
    'a hook that was removed since': { account: { Activities: [lost(ABANDON)] } },
    'a timeout when the hook now continues': { account: account([lost(TIMEOUT)], { DefaultResult: 'CONTINUE' }) },
    "a message broker's heartbeat": { message: 'Connection closed: Heartbeat Timeout' },
  },
});
