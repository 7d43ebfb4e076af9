import { describe, expect, it } from 'vitest';
import { answers, at, event, instance, instanceId, sweepEvent } from '../../../support/account.js';
import { cliJson, folderWith } from '../../../support/cli.js';
import { alarm, ended, ID, NEXT_ID, refreshing, rollback, SPLIT, STACK, to, WATCHED } from './fixtures.js';

const sample = (name, ...options) => cliJson(['replay', `events/${name}`, ...options]);

const said = (type, seconds, InstanceRefreshId = ID) =>
  event(`EC2 Auto Scaling Instance Refresh ${type}`, seconds, { InstanceRefreshId });

/** Replays moments, each an account and its events, and gives the subjects of the mails. */
async function subjectsOf(moments, ...options) {
  const files = moments.flatMap(([account, ...events], i) => [
    [`${i}/account.json`, answers(account)],
    [`${i}/events.json`, events],
  ]);
  const { emails } = await cliJson(['replay', folderWith(Object.fromEntries(files)), ...options]);
  return emails.map(({ subject }) => subject.replace(/^\[.*?\] /, ''));
}

const about = (...texts) => texts.map((text) => expect.stringContaining(text));

describe('the samples', () => {
  it('warns once of an hour at a checkpoint', async () => {
    const { emails, notes } = await sample('10-hour-at-a-checkpoint');
    expect(emails.map(({ subject }) => subject.replace(/^\[.*?\] /, ''))).toEqual(
      about('paused for an hour at the 50%'),
    );
    expect(notes.map(({ cause }) => cause)).not.toContain('refresh-stalled');
    expect(emails[0].body).toMatch(/describe-instance-refreshes .* --max-records 3 /);
  });

  it('explains 33% at a 50% checkpoint only in progress mails', async () => {
    expect((await sample('11-under-the-checkpoint')).emails).toEqual([]);
    const { emails } = await sample('11-under-the-checkpoint', '--progress-mails');
    expect(emails.map(({ body }) => body)).toEqual(about('1 of 3 is 33%', 'succeeded'));
  });

  it('tells of an alarm with no data, and of the end', async () => {
    const { emails } = await sample('12-alarm-without-data');
    expect(emails).toHaveLength(2);
    expect(emails[0].subject).toContain('"billing-errors" has no data');
  });

  it.each([[[]], [['--progress-mails']]])(
    'mails an alarm and the rollback of its stack once, given %j',
    async (options) => {
      const { emails, notes } = await sample('13-alarm-rolls-back-the-stack', ...options);
      expect(emails.map(({ body }) => body)).toEqual(about('stack "orders-stack"'));
      expect(notes.map(({ cause }) => cause)).toEqual(['refresh-alarm-triggered', 'refresh-rolled-back']);
    },
  );
});

describe('the mails of one deploy', () => {
  const automatic = (Status, fields = {}) =>
    refreshing({ Status, ...to(2), Preferences: { AutoRollback: true }, ...fields }, SPLIT);
  const failing = [
    [automatic('Failed', { EndTime: at(0) }), said('Failed', 0)],
    [automatic('RollbackInProgress', rollback('Unhealthy.', 5)), said('Rollback Started', 5), said('Failed', 0)],
  ];
  const rollbackEnd = (Status) => automatic(Status, { ...rollback('Unhealthy.', 5), EndTime: at(300) });

  it('sends one for a failure and its rollback, and lets it lapse in silence', async () => {
    const end = [rollbackEnd('RollbackSuccessful'), said('Rollback Succeeded', 300), sweepEvent(900), sweepEvent(1500)];
    const nextDay = [rollbackEnd('RollbackSuccessful'), sweepEvent(90_000), sweepEvent(90_600)];
    expect(await subjectsOf([...failing, end, nextDay])).toEqual(about('the refresh failed'));
  });

  it('sends another when the rollback fails', async () => {
    const end = [rollbackEnd('RollbackFailed'), said('Rollback Failed', 300), sweepEvent(900)];
    expect(await subjectsOf([...failing, end])).toEqual(about('the refresh failed', 'rollback of the refresh failed'));
  });

  it("sends another when a stack's second refresh fails", async () => {
    const first = ended('Failed', 0, to(2));
    const second = ended('Failed', 330, { ...to(1), InstanceRefreshId: NEXT_ID });
    const subjects = await subjectsOf([
      [refreshing(first, STACK), said('Failed', 0)],
      [refreshing([second, first], STACK), said('Failed', 330, NEXT_ID)],
    ]);
    expect(subjects).toEqual(about('the refresh failed', 'rollback of the refresh failed'));
  });

  it('sends none when the alarm is OK again, and closes only when a later refresh succeeds', async () => {
    const first = ended('Failed', 0, { Preferences: WATCHED });
    const retry = { InstanceRefreshId: NEXT_ID, StartTime: at(1300) };
    const moments = [
      [refreshing(first, {}, alarm('ALARM', -10)), said('Failed', 0)],
      [refreshing(first, {}, alarm('OK', 300)), sweepEvent(600), sweepEvent(1200)],
      [refreshing([retry, first]), said('Started', 1300, NEXT_ID), sweepEvent(1700), sweepEvent(2100)],
    ];
    const success = { ...ended('Successful', 2200), ...retry };
    const fixed = [refreshing([success, first]), said('Succeeded', 2200, NEXT_ID), sweepEvent(2600)];
    expect(await subjectsOf(moments)).toEqual(about('alarm "errors" failed'));
    expect(await subjectsOf([...moments, fixed])).toHaveLength(2);
  });

  it('sends none when a blocked refresh fails as foretold', async () => {
    const fields = { Instances: [instance(1, { ProtectedFromScaleIn: true }), instance(2)] };
    const StatusReason = `For example: ${instanceId(1)} is protected.`;
    const subjects = await subjectsOf([
      [refreshing({ StatusReason }, fields), said('Started', -120), sweepEvent(1800)],
      [refreshing(ended('Failed', 3600, { StatusReason }), fields), said('Failed', 3600)],
    ]);
    expect(subjects).toEqual(about('blocked by protected instance'));
  });

  it('warns of a stall, and sends one update when it ends in failure', async () => {
    const subjects = await subjectsOf([
      [refreshing({}), said('Started', -120), sweepEvent(300), sweepEvent(900), sweepEvent(1800)],
      [refreshing(ended('Failed', 3600)), said('Failed', 3600)],
    ]);
    expect(subjects).toEqual(about('no progress for 17 min', 'the refresh failed'));
  });

  it('sends one for a cancelled refresh that leaves two versions, with no reminder', async () => {
    const moment = [refreshing(ended('Cancelled', 0), SPLIT), said('Cancelled', 0), said('Cancelled', 20_000)];
    expect(await subjectsOf([moment])).toEqual(about('was cancelled'));
  });

  it('sends a progress mail for each milestone, however often it is heard', async () => {
    const subjects = await subjectsOf(
      [
        [refreshing({}), said('Started', -120), said('Started', -120), sweepEvent(0)],
        [refreshing({ Status: 'Baking', Preferences: { BakeTime: 600 } }), said('Started Baking', 60), sweepEvent(300)],
        [refreshing(ended('Successful', 660)), said('Succeeded', 660), said('Started Baking', 60)],
      ],
      '--progress-mails',
    );
    expect(subjects).toEqual(about('is running', 'baking until 2026-05-12 10:11 UTC', 'succeeded'));
  });
});
