import { expect } from 'vitest';
import { emptySnapshot } from '../../../../core/model/snapshot.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { listPlan, read, UNKNOWN } from '../../../support/plan.js';

const NAMES = ['ash', 'elm', 'fir', 'oak'];
const planned = (...given) => read(listPlan(...given)).snapshots[0] ?? emptySnapshot('plan', {}, 'terraform');

const updated = (address, from, to) => `# ${address} will be updated in-place
  ~ resource "aws_instance" "app" {
      ~ tags = {
          ~ "Name" = "${from}" -> "${to}"
        }
    }\n`;
const destroyed = (address, name) => `# ${address} will be destroyed
  # (because index is out of range for count)
  - resource "aws_instance" "app" {
      - tags = {
          - "Name" = "${name}"
        } -> null
      - user_data = "sw0rdfish" -> null
    }\n`;

causeSuite('count-index-shift', {
  finds: {
    'a removal, and writes the blocks': {
      snapshot: planned(NAMES, ['ash', 'fir', 'oak']),
      note: {
        severity: 'error',
        basis: 'confirmed',
        headline: 'removing "elm" makes 2 other items lose their own resources',
      },
      check(note) {
        expect(note.evidence).toContain(
          'aws_instance.app[3] belongs to "oak", which stays in the list. It is destroyed.',
        );
        expect(note.fixes[0].snippet).toContain('for_each = toset(var.names)');
        expect(note.fixes[0].snippet).toContain('from = aws_instance.app[2]\n  to   = aws_instance.app["fir"]');
        expect(JSON.stringify(note)).not.toContain('sw0rdfish');
      },
    },
    'an insertion': {
      snapshot: planned(NAMES, ['ash', 'elm', 'fir', 'ivy', 'oak'], { replace: true }),
      note: { facts: { added: ['ivy'], removed: [], shifted: 1 } },
      check: (note) => expect(note.fixes[1].summary).toContain('only at the end'),
    },
    'a swap': {
      snapshot: planned(['ash', 'elm'], ['elm', 'ash']),
      note: { headline: 'reordering the list makes 2 items lose their own resources' },
    },
    'a key that must stay text': {
      snapshot: planned(['ash', 'a"%{b}'], ['a"%{b}']),
      check: (note) => expect(note.fixes[0].snippet).toContain('["a\\"%%{b}"]'),
    },
    'a list that the plan hides, and writes no block': {
      snapshot: planned(NAMES, ['ash', 'fir', 'oak'], { list: 'local.names' }),
      note: { facts: { removed: ['app-elm'] } },
      check: (note) => expect(note.fixes[0].snippet).not.toContain('moved {'),
    },
    'unknown values, as a suspicion': {
      snapshot: planned(NAMES, ['ash', 'fir', 'oak'], {
        values: (name, i, list) => ({ name: list !== NAMES && i > 0 ? UNKNOWN : name }),
      }),
      note: { severity: 'warning', basis: 'suspected' },
    },
    'a printed plan, and repeats none of its values': {
      message: updated('aws_instance.app[1]', 'elm', 'fir') + destroyed('aws_instance.app[2]', 'fir'),
      note: { basis: 'suspected', facts: { addresses: ['aws_instance.app'] } },
      check: (note) => expect(JSON.stringify(note)).not.toMatch(/sw0rdfish|elm|"fir/),
    },
    'a printed plan of modules': {
      message: updated('module.t[0].aws_instance.app', 'elm', 'fir') + destroyed('module.t[1].aws_instance.app', 'fir'),
      note: { facts: { addresses: ['module.t'] } },
    },
    'a printed insertion': {
      message: `${updated('aws_instance.app[1]', 'fir', 'elm')}# aws_instance.app[2] will be created\n + tags = {\n + "Name" = "fir"\n }`,
    },
    'a printed shift that comes after a reset': {
      message: `# aws_autoscaling_group.web will be updated in-place\n ~ desired_capacity = 5 -> 2\n${updated('aws_instance.app[1]', 'elm', 'fir')}${destroyed('aws_instance.app[2]', 'fir')}`,
      check: (_, { notes }) => expect(notes.map(({ cause }) => cause)).toContain('desired-capacity-reset'),
    },
  },
  silent: {
    'removing the last item': { snapshot: planned(NAMES, ['ash', 'elm', 'fir']) },
    'a printed removal of the last item': { message: destroyed('aws_instance.app[2]', 'fir') },
    'a printed rename beside it': {
      message: updated('aws_instance.app[1]', 'elm', 'ivy') + destroyed('aws_instance.app[2]', 'fir'),
    },
    'a printed change that gives every index one value': {
      message:
        updated('aws_instance.app[0]', 'old', 'new') +
        updated('aws_instance.app[1]', 'old', 'new') +
        destroyed('aws_instance.app[2]', 'old'),
    },
    'a printed renumbering': {
      message: updated('aws_instance.app[0]', 'app-0', 'app-1') + updated('aws_instance.app[1]', 'app-1', 'app-2'),
    },
  },
});
