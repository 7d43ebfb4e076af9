import { describe, expect, it } from 'vitest';
import { failed, failureEvent, group, tags } from '../../support/account.js';
import { testStack } from '../../support/stack.js';
import { storm } from '../../support/storm.js';

const LASTING = "The key pair 'gone' does not exist. Launching EC2 instance failed.";
const mentioned = (mails, names) => names.filter((name) => mails.some(({ body }) => body.includes(name)));

describe('a storm', () => {
  it('over 200 groups and 10,000 events gives at most 20 mails from start to end, and names every group', async () => {
    const { stack, names, recover } = await storm({ groups: 200, events: 10_000 });
    const during = [...stack.traffic.mails];
    expect(mentioned(during, names)).toEqual(names);
    const noted = stack.traffic.events.map(({ detail }) => JSON.parse(detail).subject.group);
    expect(noted.sort()).toEqual(names);

    recover();
    await stack.sweepUntil(1800);
    expect(mentioned(stack.traffic.mails.slice(during.length), names)).toEqual(names);
    expect(stack.traffic.mails.length).toBeLessThanOrEqual(20);
    expect(stack.subjects()).toContainEqual('Digest: 194 groups: AWS has no spare m5.large capacity in eu-west-1a');
    expect((await stack.records()).filter(({ incident, outbox }) => incident || outbox.length > 0)).toEqual([]);
  });

  it('costs no more than a fifth more reads for ten times the events', async () => {
    const reads = async (events) => (await storm({ groups: 50, events })).stack.state.reads.length;
    expect((await reads(2500)) / (await reads(250))).toBeLessThanOrEqual(1.2);
  });

  it('gets one digest from two sweeps at once', async () => {
    const stack = testStack({ AutoScalingGroups: [] });
    await stack.send(
      ...Array.from({ length: 9 }, (_, i) => failureEvent(failed(LASTING, 0, { AutoScalingGroupName: `g${i}` }))),
    );
    await Promise.all([stack.sweep(), stack.sweep()]);
    expect(stack.kinds()).toEqual([...Array(6).fill('notice'), 'digest']);
  });

  it("in one team does not fold another team's mail", async () => {
    const groups = [...Array(8).fill('noisy'), 'quiet'].map((team, i) =>
      group({ AutoScalingGroupName: `g${i}`, Tags: tags({ team }), PlacementGroup: 'gone' }),
    );
    const stack = testStack({ AutoScalingGroups: groups }, { ownerTag: 'team', owners: ['noisy', 'quiet'] });
    await stack.sweepUntil(240);
    const kindsFor = (team) =>
      stack.traffic.mails
        .filter(({ attributes }) => attributes.audience === team)
        .map(({ attributes }) => attributes.kind);
    expect(kindsFor('noisy')).toEqual([...Array(6).fill('opened'), 'digest']);
    expect(kindsFor('quiet')).toEqual(['opened']);
  });

  it('of long names keeps each digest inside what SNS takes, and still names them all', async () => {
    const names = Array.from({ length: 400 }, (_, i) => `${i}-${'群'.repeat(250)}`);
    const stack = testStack({ AutoScalingGroups: [] });
    await stack.send(
      ...names.map((AutoScalingGroupName) => failureEvent(failed(LASTING, 0, { AutoScalingGroupName }))),
    );
    await stack.sweepUntil(360);
    expect(Math.max(...stack.traffic.mails.map(({ body }) => Buffer.byteLength(body)))).toBeLessThan(256 * 1024);
    expect(mentioned(stack.traffic.mails, names)).toHaveLength(400);
  });
});
