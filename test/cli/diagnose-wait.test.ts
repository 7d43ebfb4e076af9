import { describe, expect, it } from 'vitest';
import { look } from '../../account/look.js';
import { embeddedAccount } from '../../account/saved.js';
import { progressOn } from '../../cli/diagnose/progress.js';
import { waitUntilSettled } from '../../cli/diagnose/wait.js';
import {
  answers,
  at,
  failed,
  group,
  instances,
  NOW,
  offerings,
  REGION,
  refresh,
  TARGET_GROUP,
  ZONE_A,
} from '../support/account.js';
import { targets } from '../support/loopback-server.js';

const FULL = { AutoScalingGroups: [group({ Instances: instances(2) })] };
const behind = (...states) => ({
  AutoScalingGroups: [group({ Instances: instances(2), TargetGroupARNs: [TARGET_GROUP] })],
  TargetGroups: [{ TargetGroupArn: TARGET_GROUP }],
  ...targets(...states),
});
const SHORTAGE = { Activities: [failed('Insufficient capacity. Launching EC2 instance failed.')] };
const refreshing = (Status, fields) => ({ ...FULL, InstanceRefreshes: [refresh({ Status, ...fields })] });

const lookAt = (keys, request) =>
  look(
    embeddedAccount(() => answers(keys)),
    { subject: { region: REGION, group: 'shop' }, dialect: 'cli', needs: ['target-health'], ...request },
  );

/** Each look sees the next moment, and then the last one for ever. */
async function follow(moments, timeout = 600, isTTY = false) {
  let now = NOW;
  const lines = [];
  const waited = await waitUntilSettled({
    lookAgain: (observed) => lookAt(moments.length > 1 ? moments.shift() : moments[0], { observed, now }),
    timeout,
    startedAt: now,
    now: () => now,
    sleep: async (milliseconds) => {
      now += milliseconds;
    },
    progress: progressOn({ stderr: { isTTY, write: (line) => lines.push(line) }, env: {} }),
  });
  return { ...waited, lines };
}

describe('diagnose --wait', () => {
  it.each([
    ['a group at capacity', [FULL], 'settled', 0],
    ['a shortage that passes', [SHORTAGE, SHORTAGE, FULL], 'settled', 30],
    ['a shortage that lasts', [SHORTAGE], 'timed-out', 600],
    ['a fault that needs a change', [{}, { Images: [] }], 'cannot-settle', 15],
    [
      'a refresh that succeeds',
      [refreshing('InProgress'), refreshing('Successful', { EndTime: at(10) })],
      'settled',
      15,
    ],
    [
      'a refresh that is cancelled',
      [refreshing('InProgress'), refreshing('Cancelled', { EndTime: at(10) })],
      'refresh-stopped',
      15,
    ],
    [
      'a refresh that cannot be read once',
      [refreshing('InProgress'), { ...FULL, InstanceRefreshes: undefined }, refreshing('Successful')],
      'settled',
      30,
    ],
    ['targets that become healthy', [behind('initial', 'unhealthy'), behind('healthy', 'healthy')], 'settled', 15],
    ['refreshes that are never read', [{ ...FULL, InstanceRefreshes: undefined }], 'unreadable', 105],
    ['a last look that is cut short', [...Array(40).fill({}), { AutoScalingGroups: undefined }], 'timed-out', 600],
    ['a group that is deleted', [{}, { AutoScalingGroups: [] }], 'deleted', 15],
    ['a group that cannot be read', [{}, { AutoScalingGroups: undefined }], 'unreadable', 120],
  ])('ends on %s', async (_name, moments, outcome, seconds) => {
    expect(await follow(moments)).toMatchObject({ outcome, seconds });
  });

  it('lets the other zone fill the group when one zone lacks the type', async () => {
    const message =
      'Your requested instance type (m5.large) is not supported in your requested Availability Zone (eu-west-1b).';
    const oneZone = { InstanceTypeOfferings: offerings(undefined, [ZONE_A]), Activities: [failed(message)] };
    expect(await follow([oneZone, { ...oneZone, ...FULL }])).toMatchObject({ outcome: 'settled', seconds: 15 });
  });

  it('remembers since when a refresh has not moved', async () => {
    const { last } = await follow([refreshing('InProgress')], 60);
    expect(last.snapshot.observed.progress.since).toBe(NOW);
  });

  it('logs a line for news and every two minutes, and redraws one line on a terminal', async () => {
    const status = '0 of 2 instances in service\n';
    expect((await follow([{}], 200)).lines).toEqual([`[0 s] ${status}`, `[2 min] ${status}`]);
    expect((await follow([{}], 30, true)).lines.map((line) => line[0])).toEqual(['\r', '\r']);
  });
});
