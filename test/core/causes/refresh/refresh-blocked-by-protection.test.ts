import { at, instance, instanceId, launched } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, ended, gives, heard, refreshing, says, stillAt } from './fixtures.js';

const WAITING = `Waiting for remaining instances to be available. For example: ${instanceId(1)} is protected. Remove instance scale-in protection to continue.`;
const GAVE_UP = `Refresh could not be completed because one or more replacements were not successful. For example: ${instanceId(1)} is protected.`;
const PROTECTED = { Instances: [instance(1, { ProtectedFromScaleIn: true }), instance(2)] };
const STANDBY = { Instances: [instance(1, { LifecycleState: 'Standby' }), instance(2), instance(3)] };
const LAST_ONE = { StartTime: at(-600), PercentageComplete: 50, InstancesToUpdate: 1 };

causeSuite('refresh-blocked-by-protection', {
  finds: {
    'the instance that AWS names, and when the refresh fails': {
      account: refreshing({ StatusReason: WAITING }, PROTECTED),
      note: { severity: 'error', basis: 'confirmed', facts: { instanceIds: [instanceId(1)] } },
      mail: 'at-once',
      check: says('by about 10:58 UTC', `--instance-ids ${instanceId(1)} --no-protected-from-scale-in`),
    },
    'no stall beside it': {
      account: refreshing({ StatusReason: WAITING, StartTime: at(-3000) }, PROTECTED),
      check: gives('refresh-blocked-by-protection'),
    },
    'a Standby instance that is the last one left': {
      account: refreshing(LAST_ONE, STANDBY),
      observed: stillAt(50, -300),
      check: edits(['standbyInstances', 'Terminate']),
    },
    'the reason of a failure, ahead of the failure': {
      account: refreshing(ended('Failed', -60, { StatusReason: GAVE_UP }), PROTECTED),
      check: gives('refresh-blocked-by-protection', 'refresh-failed'),
    },
    'a Standby instance after an hour, as a suspect': {
      account: refreshing(ended('Failed', -60, { ...LAST_ONE, StartTime: at(-4000) }), STANDBY),
      note: { basis: 'suspected' },
    },
    'the failure, pasted': {
      message: GAVE_UP,
      note: { facts: { instanceId: instanceId(1) } },
      check: says('failed after waiting'),
    },
    'a text that lost its start': {
      message: 'is protected. Remove instance scale-in protection to continue.',
      check: says('a protected instance'),
    },
    'only its last words': { message: 'scale-in protection to continue.' },
  },
  silent: {
    'a refresh that skips protected instances': {
      account: refreshing({ ...LAST_ONE, Preferences: { ScaleInProtectedInstances: 'Ignore' } }, PROTECTED),
      observed: stillAt(50, -300),
    },
    'a refresh with others left to replace': {
      account: refreshing({ ...LAST_ONE, InstancesToUpdate: 2 }, PROTECTED),
      observed: stillAt(50, -300),
    },
    'a refresh that has only just moved': { account: refreshing(LAST_ONE, PROTECTED), observed: stillAt(50, -30) },
    'a protected instance that the refresh launched': {
      account: refreshing(LAST_ONE, PROTECTED, { Activities: [launched(-500)] }),
      observed: stillAt(50, -300),
    },
    'a protected instance that matches already': {
      account: refreshing({ ...LAST_ONE, Preferences: { SkipMatching: true } }, PROTECTED),
      observed: stillAt(50, -300),
    },
    'a pause at a checkpoint': {
      account: refreshing(LAST_ONE, PROTECTED),
      observed: heard(['checkpoint', -400, { percentage: 50, delay: 900 }]),
    },
    'a reason from before the protection was removed': { account: refreshing({ StatusReason: WAITING }) },
    'a failure after five minutes': { account: refreshing(ended('Failed', -60, { InstancesToUpdate: 1 }), PROTECTED) },
  },
});
