import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  change,
  countedBy,
  listChanges,
  listPlan,
  plan,
  refs,
  sensitive,
  shiftsIn,
  tenant,
  UNKNOWN,
  unchanged,
} from '../../support/plan.js';

const NAMES = ['ash', 'elm', 'fir', 'oak', 'yew'];
const without = (...gone) => NAMES.filter((name) => !gone.includes(name));
const survivorsOf = ({ keys }) => Object.fromEntries(keys.survivors.map(({ index, key }) => [key, index]));

describe('the keys of a shifted list', () => {
  it('give each survivor its own old index, whatever the edit', () => {
    const names = fc.shuffledSubarray([...NAMES, 'a', 'app', 'ash-2', 'c-1', 'c-2', '"%{x}"', '客'], { minLength: 1 });
    fc.assert(
      fc.property(names, names, fc.boolean(), (before, after, replace) => {
        const shifts = shiftsIn(listPlan(before, after, { replace }));
        const kept = after.filter((name) => before.includes(name));
        const moved = kept.some((name) => before.indexOf(name) !== after.indexOf(name));
        expect(shifts.map(survivorsOf)).toEqual(
          moved ? [Object.fromEntries(kept.map((name) => [name, before.indexOf(name)]))] : [],
        );
      }),
      { seed: 5, numRuns: 500 },
    );
  });

  it('come from an attribute when the items are objects', () => {
    const variable = without('elm').map((name) => ({ password: `${name}`, name }));
    const [{ keys }] = shiftsIn(listPlan(NAMES, without('elm'), { variable }));
    expect(keys.keyedBy).toEqual({ attribute: 'name' });
  });

  it("come from a map's keys", () => {
    const [shift] = shiftsIn(listPlan(NAMES, ['fir', 'oak'], { variable: { oak: 1, fir: 2 } }));
    expect(shift.keys.keyedBy).toBe('map-key');
    expect(survivorsOf(shift)).toEqual({ fir: 2, oak: 3 });
  });

  it('follow a list that the code sorts', () => {
    const [shift] = shiftsIn(listPlan(['ash', 'oak'], ['ash', 'elm', 'oak'], { variable: ['ash', 'oak', 'elm'] }));
    expect(survivorsOf(shift)).toEqual({ ash: 0, oak: 1 });
  });

  it('can be borne out by user data, which gives no name to the item that left', () => {
    const values = (name) => ({ user_data: `echo ${name} > /etc/${name}` });
    const [shift] = shiftsIn(listPlan(NAMES, without('elm'), { values }));
    expect(survivorsOf(shift)).toEqual({ ash: 0, fir: 2, oak: 3, yew: 4 });
    expect(JSON.stringify(shift)).not.toMatch(/elm|echo/);
  });

  const unknownName = (from) => (name, i, list) => ({ name: list !== NAMES && i >= from ? UNKNOWN : `${name}-x1` });
  it.each([
    ['list-hidden', listPlan(NAMES, without('elm'), { list: 'local.names' })],
    ['list-hidden', listPlan(NAMES, without('elm'), { variable: ['w', 'x', 'y', 'z'] })],
    ['duplicates', listPlan(['ash', 'elm', 'elm', 'oak'], ['ash', 'elm', 'oak'])],
    ['duplicates', listPlan(['ash', 'elm', 'elm'], ['elm', 'elm'])],
    ['sensitive', listPlan(NAMES, without('elm'), { declared: { sensitive: true } })],
    ['values-unknown', listPlan(NAMES, without('elm'), { values: unknownName(1), replace: true })],
    ['values-unknown', listPlan(NAMES, without('ash'), { values: unknownName(0), replace: true })],
    [
      'conflict',
      listPlan(NAMES, without('elm'), {
        values: (name, i, list) => ({ name, bucket: (list === NAMES ? list : list.toReversed())[i] }),
      }),
    ],
  ])('are not given when the doubt is %s (%#)', (doubt, json) => {
    expect(shiftsIn(json).map(({ keys }) => keys)).toEqual([doubt]);
  });

  it.each(['api_key', 'boot', 'pin'])('come from a name, and not from the attribute %s before it', (attribute) => {
    const items = (names) => names.map((host) => ({ [attribute]: `sw0rdfish-${host}`, host }));
    const shifts = shiftsIn(listPlan(items(NAMES), items(without('elm')), { values: (input) => ({ input }) }));
    expect(shifts).toMatchObject([{ keys: { keyedBy: { attribute: 'host' } } }]);
    expect(JSON.stringify(shifts)).not.toContain('sw0rdfish');
  });

  it.each([
    ['user_data_base64', (name) => `sw0rdfish${name}`],
    ['content', (name) => `#!/bin/sh\necho sw0rdfish ${name}`],
    ['value', (name) => ({ pin: `sw0rdfish${name}` })],
  ])('are not given when the items are what %s holds, and no names', (attribute, item) => {
    const values = (one) => ({ [attribute]: one });
    const shifts = shiftsIn(listPlan(NAMES.map(item), without('elm').map(item), { values }));
    expect(shifts).toMatchObject([{ keys: 'list-hidden' }]);
    expect(JSON.stringify(shifts)).not.toContain('sw0rdfish');
  });

  it('never holds a sensitive value', () => {
    const shifts = shiftsIn(listPlan(NAMES, without('elm'), { values: (name) => ({ name: sensitive(name) }) }));
    expect(shifts).toHaveLength(1);
    expect(JSON.stringify(shifts)).not.toMatch(/ash|elm|fir|oak|yew/);
  });
});

describe('what is no shift', () => {
  const hidden = (before, after, values) => listPlan(before, after, { values, list: 'local.names' });
  const objects = (subnets) => subnets.map((subnet, i) => ({ name: `node-${i}`, subnet }));
  it.each(
    Object.entries({
      'removing the last item': listPlan(NAMES, without('yew')),
      'adding at the end': listPlan(without('yew'), NAMES),
      'a rename': listPlan(NAMES, NAMES.with(1, 'beech')),
      'numbering from 1': hidden(NAMES, [...NAMES], (_, i, list) => ({ name: `node-${list === NAMES ? i : i + 1}` })),
      'each type going up a size': listPlan(['t3.small', 't3.medium'], ['t3.medium', 't3.large'], {
        values: (instance_type) => ({ instance_type }),
      }),
      'a ring that loses its last member': hidden(NAMES, without('yew'), (name, i, list) => ({
        name,
        peer: list[(i + 1) % list.length],
      })),
      'a rank that counts down': hidden(NAMES, without('yew'), (name, i, list) => ({ name, rank: list.length - i })),
      'two named items trading subnets': listPlan(objects(['east', 'west']), objects(['west', 'east']), {
        values: ({ name, subnet }) => ({ name, subnet_id: subnet }),
      }),
      'a new image for all while the last goes': listPlan(NAMES, without('yew'), {
        values: (name, _, list) => ({ name, user_data: list === NAMES ? 'old' : UNKNOWN }),
      }),
    }),
  )('%s', (_name, json) => {
    expect(shiftsIn(json)).toEqual([]);
  });
});

describe('one list in several blocks', () => {
  const after = without('elm');
  const call = (list, module) => ({ source: './app', expressions: { names: refs(list) }, module });
  const body = { resources: [countedBy('aws_instance.app', 'var.names')] };

  it('is one shift, with the blocks that only follow it', () => {
    const json = plan(
      [
        ...listChanges('aws_eip.app', NAMES, after, (_, i) => ({ instance: `i-${i}` })),
        ...listChanges('aws_instance.app', NAMES, after),
        ...listChanges('module.db[#].aws_db_instance.this[0]', NAMES, after, (identifier) => ({ identifier })),
        ...listChanges('aws_sns_topic.other', NAMES, without('yew')),
      ],
      {
        variables: { names: after },
        root: {
          resources: [
            countedBy('aws_instance.app', 'var.names'),
            countedBy('aws_eip.app', 'aws_instance.app', []),
            countedBy('aws_sns_topic.other', 'var.names'),
          ],
          module_calls: { db: { count_expression: refs('var.names') } },
        },
      },
    );
    expect(shiftsIn(json)).toMatchObject([
      { address: 'aws_instance.app', companions: [{ address: 'module.db' }, { address: 'aws_eip.app' }] },
    ]);
  });

  it('gets keys through a module call', () => {
    const json = plan(listChanges('module.eu["a.b"].aws_instance.app', NAMES, after), {
      variables: { all: after },
      root: { module_calls: { eu: call('var.all', body) } },
    });
    expect(shiftsIn(json)).toMatchObject([{ list: 'var.names', keys: { keyedBy: 'item' } }]);
  });

  it('gets none when the same code also counts another list', () => {
    const json = plan(
      [
        ...listChanges('module.eu.aws_instance.app', NAMES, after),
        unchanged('module.us.aws_instance.app[0]', tenant('box')),
      ],
      {
        variables: { eu: after, us: ['box'] },
        root: { module_calls: { eu: call('var.eu', body), us: call('var.us', body) } },
      },
    );
    expect(shiftsIn(json).map(({ keys }) => keys)).toEqual(['shared-module']);
  });

  it('is not reported again inside a shifted module', () => {
    const disks = { ash: ['a', 'b'], elm: ['b', 'c'] };
    const changes = [0, 1].flatMap((disk) =>
      listChanges(`module.t[#].aws_ebs_volume.d[${disk}]`, ['ash', 'elm'], ['elm'], (n) => ({ name: disks[n][disk] })),
    );
    expect(shiftsIn(plan(changes)).map(({ address }) => address)).toEqual(['module.t']);
  });

  it('ignores a deposed object', () => {
    const json = listPlan(NAMES, NAMES);
    json.resource_changes.unshift(change('aws_instance.app[0]', tenant('elm'), undefined, { deposed: '00000001' }));
    expect(shiftsIn(json)).toEqual([]);
  });
});
