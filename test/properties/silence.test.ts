import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ReadFailure } from '../../account/read-failure.js';
import { passesRules } from '../../cli/replay/rules.js';
import { at, failureEvent, group, NOW, tags } from '../support/account.js';
import { testStack } from '../support/stack.js';
import { FAULTY, HEALTHY, stateOf } from './group-lives.js';

const SEED = 20_261_229;
const RUNS = Number(process.env.SILENCE_RUNS ?? 25);
const MINUTES = 56;
const LIVES = { ...HEALTHY, ...FAULTY };
const OWN_READS = ['AutoScalingGroups', 'Activities', 'InstanceRefreshes', 'LifecycleHooks'];
const OWNERS = ['red', 'green', 'blue'];

const groups = fc.record({
  life: fc.constantFrom(...Object.keys(LIVES)),
  size: fc.integer({ min: 2, max: 6 }),
  left: fc.integer({ min: 0, max: 1 }),
  start: fc.integer({ min: 1, max: 20 }),
  owner: fc.constantFrom('nobody', ...OWNERS),
  eventsLost: fc.boolean(),
  unreadable: fc.subarray(OWN_READS, { maxLength: 2 }),
  why: fc.constantFrom('denied', 'throttled'),
});

const accounts = fc.record({
  groups: fc.array(groups, { minLength: 4, maxLength: 10 }),
  /** Deploys of a group with a fresh name. Each fails, and all but the last are deleted. */
  deploys: fc.integer({ min: 0, max: 3 }),
  mailLimit: fc.integer({ min: 1, max: 6 }),
  mailPools: fc.constantFrom(undefined, [0, 1, 1, 1]),
  unreadable: fc.subarray(['LaunchTemplateVersions', 'Images', 'Subnets'], { maxLength: 1 }),
});

function groupsOf({ groups: random, deploys }) {
  const fresh = Array.from({ length: deploys }, (_, i) => ({
    ...{ life: 'a shortage', size: 2, left: 0, owner: 'nobody', unreadable: [] },
    name: `web-v${i + 1}`,
    start: 1 + 11 * i,
    created: 1 + 11 * i,
    deleted: i < deploys - 1 ? 9 + 11 * i : undefined,
  }));
  return [...random.map((given, i) => ({ ...given, name: `service-${'abcdefghij'[i]}` })), ...fresh];
}

function answersAt(all, minute) {
  const states = all
    .filter(({ created = 0, deleted = Infinity }) => created <= minute && minute < deleted)
    .map((given) => {
      const { Activities = [], InstanceRefreshes = [], ...fields } = stateOf(LIVES[given.life], given, minute);
      const own = (item) => ({ ...item, AutoScalingGroupName: given.name });
      const settings = { DesiredCapacity: given.size, MaxSize: 50, Tags: tags({ team: given.owner }) };
      const born = given.created === undefined ? {} : { CreatedTime: at(given.created * 60) };
      return {
        given,
        group: group(own({ ...settings, ...born, ...fields })),
        Activities: Activities.map(own),
        InstanceRefreshes: InstanceRefreshes.map(own),
      };
    });
  const isNew = ({ StatusCode, StartTime }) =>
    StatusCode === 'Failed' && Date.parse(StartTime) > NOW + (minute - 1) * 60_000;
  return {
    keys: {
      AutoScalingGroups: states.map((state) => state.group),
      Activities: states.flatMap((state) => state.Activities),
      InstanceRefreshes: states.flatMap((state) => state.InstanceRefreshes),
    },
    events: states.flatMap(({ given, Activities }) =>
      given.eventsLost ? [] : Activities.filter(isNew).map(failureEvent),
    ),
  };
}

/** Reads about one group fail for that group. The sweep's listing of them all goes on working. */
function breakReads({ services: { account } }, all) {
  for (const key of OWN_READS) {
    const read = account[key];
    account[key] = (query) => {
      const given = all.find(({ name }) => name === query.group);
      // A healthy life that only a read can show is not asked to be silent without it.
      const needs = given && LIVES[given.life].needs;
      const isNeeded = needs !== undefined && (key === needs || key === 'AutoScalingGroups');
      return given?.unreadable.includes(key) && !isNeeded ? Promise.reject(new ReadFailure(given.why)) : read(query);
    };
  }
}

async function simulate(account) {
  const all = groupsOf(account);
  const { mailLimit, mailPools } = account;
  const stack = testStack({}, { mailLimit, mailPools, ownerTag: 'team', owners: OWNERS });
  breakReads(stack, all);
  for (let minute = 0; minute <= MINUTES; minute += 1) {
    const { keys, events } = answersAt(all, minute);
    stack.become({ ...keys, ...Object.fromEntries(account.unreadable.map((key) => [key, undefined])) });
    stack.state.seconds = minute * 60;
    if (minute % 2 === 0) await stack.sweep();
    expect(await stack.send(...events.filter(passesRules))).toEqual([]);
  }
  return { all, mails: stack.traffic.mails };
}

it('names each group that is short for 30 minutes, and never a healthy one', { timeout: 600_000 }, async () => {
  const seen = new Set();
  const property = fc.asyncProperty(accounts, async (account) => {
    const { all, mails } = await simulate(account);
    for (const { name, life, start, deleted } of all) {
      seen.add(life);
      const first = mails.find(({ body }) => body.includes(`${name} `));
      const what = `${name}, ${life}: ${first?.subject}`;
      if (life in HEALTHY) expect(first, what).toBeUndefined();
      else if (deleted === undefined)
        expect(((first?.at ?? Infinity) - NOW) / 60_000 - start, what).toBeLessThanOrEqual(30);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  expect([...seen].sort()).toEqual(Object.keys(LIVES).sort());
});
