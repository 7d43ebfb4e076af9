import { describe, expect, it, vi } from 'vitest';
import { embeddedAccount } from '../../account/saved.js';
import { answers, failed, group, hook, launched, refresh } from '../support/account.js';
import { cli } from '../support/cli.js';
import { MARKS } from '../support/managed.js';

const live = vi.hoisted(() => ({ answers: {}, writes: [] }));
vi.mock('../../account/live-account.js', () => ({ liveAccount: () => embeddedAccount(() => live.answers) }));
vi.mock('../../account/live/tuner.js', () => ({
  waitWrites: () => ({ setHeartbeat: async (...args) => live.writes.push(args) }),
}));

const TIMED_OUT = 'Lifecycle Action with token 1 was abandoned: Heartbeat Timeout';
const lost = failed(TIMED_OUT, -310, { StatusCode: 'Cancelled', EndTime: failed('', 0).EndTime });
const slow = Array.from({ length: 12 }, (_, i) => launched(-3600 * (i + 1), 280));

function apply(flags, { keys = {}, ...terminal } = {}) {
  vi.setSystemTime(lost.EndTime);
  Object.assign(live, {
    writes: [],
    answers: answers({ LifecycleHooks: [hook()], Activities: [lost, ...slow], ...keys }),
  });
  return cli(['tune', 'shop', '--region', 'eu-west-1', '--apply', ...flags], terminal).finally(() =>
    vi.useRealTimers(),
  );
}

describe('tune --apply', () => {
  it.each([
    ['y\n', [['shop', 'prepare', 600]]],
    ['no\n', []],
    ['', []],
  ])('asks, and on the answer %j writes %j', async (stdin, writes) => {
    const { exit, stderr } = await apply([], { stdin, isTTY: true });
    expect(stderr).toMatch(
      /In "shop" \(\d{12}, [\w-]+\), raise the heartbeat timeout of hook "prepare" from 300 s to 600 s\? \[y\/N]/,
    );
    expect([exit, live.writes]).toEqual([0, writes]);
  });

  it('with --yes gives the raise in the JSON, and the diff that keeps it', async () => {
    const { stdout, stderr } = await apply(['--yes', '--format', 'json']);
    expect(JSON.parse(stdout).raised).toMatchObject({ setting: 'hookHeartbeat', of: 'prepare', from: 300, to: 600 });
    expect(stderr).toContain('+ heartbeat_timeout = 600');
  });

  it.each([
    ['with no terminal', [], {}, 2, 'Add --yes'],
    ['on saved answers', ['--yes', '--from', 'saved'], {}, 2, "cannot be used with option '--from"],
    ['during a refresh', ['--yes'], { InstanceRefreshes: [refresh()] }, 2, 'an instance refresh is running'],
    ['for a managed group', ['--yes'], { AutoScalingGroups: [group(MARKS.eks)] }, 0, 'changed: EKS manages this group'],
    ['without evidence', ['--yes'], { Activities: slow }, 0, 'Nothing changed'],
  ])('writes nothing %s', async (_name, flags, keys, code, words) => {
    const { exit, stderr } = await apply(flags, { keys });
    expect([exit, live.writes]).toEqual([code, []]);
    expect(stderr).toContain(words);
  });
});
