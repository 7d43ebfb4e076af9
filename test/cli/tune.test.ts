import { expect, it } from 'vitest';
import { histogram } from '../../cli/tune/histogram.js';
import { history, spread } from '../core/timing/fixtures.js';
import { answers, group, hook, instances } from '../support/account.js';
import { cli, cliJson, folderWith } from '../support/cli.js';

const slow = (keys = {}) =>
  folderWith({
    'account.json': answers({
      AutoScalingGroups: [group({ Instances: instances(2) })],
      Activities: history([...spread(18, 480, 590), ...spread(6, 600, 700)]),
      LifecycleHooks: [hook({ HeartbeatTimeout: 3600 })],
      ...keys,
    }),
  });

it('prints the change for Terraform', async () => {
  const { exit, stdout } = await cli(['tune', 'shop', '--from', slow()]);
  expect([exit, stdout]).toEqual([0, expect.stringContaining('wait_for_capacity_timeout = "23m"')]);
});

it("shows only the waits of the reader's tool", async () => {
  const { stdout } = await cli(['tune', 'shop', '--from', slow(), '--dialect', 'cloudformation']);
  expect(stdout).toContain('PauseTime');
  expect(stdout).not.toContain('Terraform');
});

it('reads more than one page of activities, and gives every wait as JSON', async () => {
  const { waits } = await cliJson(['tune', 'shop', '--from', slow({ Activities: history(spread(300, 40, 60)) })]);
  expect(waits).toHaveLength(8);
  expect(waits[0]).toMatchObject({ setting: 'capacityWait', current: null, recommended: 120, samples: 300 });
});

it('goes straight to the fault when no wait can help, and still exits 0', async () => {
  const AutoScalingGroups = [group({ SuspendedProcesses: [{ ProcessName: 'Launch' }] })];
  const { exit, stdout } = await cli(['tune', 'shop', '--from', slow({ AutoScalingGroups })]);
  expect([exit, stdout]).toEqual([0, expect.stringContaining('No wait can help: launches are suspended')]);
  expect(stdout).not.toContain('RECOMMENDED');
});

it('says so when the activities cannot be read', async () => {
  expect((await cli(['tune', 'shop', '--from', slow({ Activities: undefined })])).stdout).toContain(
    'activities could not be read',
  );
});

it('refuses an unknown group in one line', async () => {
  const { exit, stderr } = await cli(['tune', 'shoq', '--from', slow()]);
  expect([exit, stderr]).toEqual([2, expect.stringMatching(/^.*Did you mean "shop"\?\n$/)]);
});

it('keeps the histogram small, and shows gaps', () => {
  expect(histogram([41, 42, 53])).toEqual(['40-44 s | ## 2', '45-49 s |', '50-54 s | # 1']);
  const rows = histogram([...Array(400).fill(30), 170_000]);
  expect(rows.length).toBeLessThanOrEqual(8);
  expect([rows[0], rows.at(-1)]).toEqual([expect.stringMatching(/ #{30} 400$/), expect.stringMatching(/ # 1$/)]);
});
