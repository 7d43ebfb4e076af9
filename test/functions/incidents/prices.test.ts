import { expect, it } from 'vitest';
import { failed, failureEvent } from '../../support/account.js';
import { priceList } from '../../support/prices.js';
import { misplaced, PLACEMENT, testStack } from '../../support/stack.js';

it('mails no update when a price appears, changes, puts another type first, or goes', async () => {
  const stack = testStack(misplaced());
  await stack.send(failureEvent(failed(PLACEMENT, 0)));
  const lists = [{ 'c5a.large': 0.1 }, { 'c5a.large': 0.2 }, { 'c5a.large': 0.2, 'm5.large': 0.1 }, {}];
  for (const [i, hourly] of lists.entries()) {
    const activity = failed(PLACEMENT, 600 * (i + 1));
    stack.become({ ...misplaced({}, [activity]), PriceList: priceList({ 't2.micro': 0.01, ...hourly }) });
    await stack.send(failureEvent(activity));
  }
  expect(stack.state.reads.filter((key) => key === 'PriceList')).toHaveLength(5);
  expect(stack.kinds()).toEqual(['opened']);
});
