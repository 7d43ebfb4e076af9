import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AutoScalingClient, SetDesiredCapacityCommand } from '@aws-sdk/client-auto-scaling';
import { describe, expect, it } from 'vitest';
import { cliJson } from '../support/cli.js';
import { useMoto } from './support/moto.js';
import { AWS_PROVIDER, workspace } from './support/terraform.js';

useMoto();

const causesOf = ({ notes }) => notes.filter(({ severity }) => severity !== 'info').map(({ cause }) => cause);
const explain = (stdin) => cliJson(['explain', '-'], { stdin });

/** Edits the code as the note's fix says to. */
function rekeyed(code, { snippet }) {
  const [, forEach] = /^# +(for_each = .*)$/m.exec(snippet);
  return code
    .replace(/count += length\(.*\)/g, () => forEach)
    .replace(/var\.\w+\[count\.index\]/g, 'each.value')
    .replaceAll('[count.index]', '[each.key]');
}

describe('a shifted list', () => {
  const VARIABLE = 'variable "customers" {}\n';

  it('touches no survivor once the printed blocks are added', async () => {
    const code = `${VARIABLE}
      resource "aws_instance" "app" {
        count         = length(var.customers)
        ami           = "ami-0c0ffee0c0ffee001"
        instance_type = "t3.small"
        user_data     = "echo \${var.customers[count.index]} sw0rdfish"
        tags          = { Name = "app-\${var.customers[count.index]}" }
      }
      resource "aws_eip" "app" {
        count    = length(aws_instance.app)
        instance = aws_instance.app[count.index].id
      }`;
    const terraform = await workspace({ 'provider.tf': AWS_PROVIDER, 'main.tf': code });
    terraform.set({ customers: ['ash', 'elm', 'fir', 'oak'] });
    await terraform.apply();

    terraform.set({ customers: ['ash', 'fir', 'oak'] });
    const shifted = await terraform.plan();
    expect(shifted).toMatchObject({ exit: 1, notes: [{ cause: 'count-index-shift', facts: { removed: ['elm'] } }] });
    const explained = await explain(shifted.printed);
    expect(explained.notes).toMatchObject([{ cause: 'count-index-shift', basis: 'suspected' }]);
    expect(JSON.stringify([shifted.notes, explained])).not.toContain('sw0rdfish');

    const [fix] = shifted.notes[0].fixes;
    terraform.write('main.tf', rekeyed(code, fix));
    terraform.write('moved.tf', fix.snippet);
    const fixed = await terraform.plan();
    expect(fixed.touched).toEqual({ 'aws_instance.app[1]': 'delete', 'aws_eip.app[1]': 'delete' });
    expect(fixed).toMatchObject({ exit: 0, notes: [] });
  });

  const ITEM = `variable "name" {}\nresource "terraform_data" "disk" { input = "disk-\${var.name}" }`;
  const block = (body) => `${VARIABLE}resource "terraform_data" "app" {\ncount = length(var.customers)\n${body}\n}`;
  const UPDATED = block('input = var.customers[count.index]');
  const MODULES = `${VARIABLE}module "app" {\nsource = "./item"\ncount = length(var.customers)\nname = var.customers[count.index]\n}`;
  const NESTED = `${VARIABLE}module "zone" {\nsource = "./list"\nfor_each = toset(["a.1", "b"])\ncustomers = var.customers\n}`;
  const NAMES = ['ash', 'elm', 'fir', 'oak'];
  const objects = (names) => names.map((name) => ({ name, size: 1 }));
  const ODD = ['a "b"', '%{c}', `\${d}`, '顧客\n1'];

  it.each([
    ['the first removed', UPDATED, NAMES, ['elm', 'fir', 'oak'], ['terraform_data.app[0]']],
    ['two removed', UPDATED, NAMES, ['elm', 'oak'], ['terraform_data.app[0]', 'terraform_data.app[2]']],
    ['one inserted', UPDATED, NAMES, ['ash', 'box', 'elm', 'fir', 'oak'], ['terraform_data.app["box"]']],
    [
      'replaced objects',
      block('triggers_replace = var.customers[count.index]'),
      NAMES,
      NAMES.slice(1),
      ['terraform_data.app[0]'],
    ],
    [
      'objects for items',
      UPDATED,
      objects(NAMES),
      objects(['ash', 'oak']),
      ['terraform_data.app[1]', 'terraform_data.app[2]'],
    ],
    ['odd names', UPDATED, ['ash', ...ODD], ODD, ['terraform_data.app[0]']],
    ['modules', MODULES, NAMES, ['ash', 'fir', 'oak'], ['module.app[1].terraform_data.disk']],
    [
      'nested modules',
      NESTED,
      NAMES,
      ['ash', 'fir', 'oak'],
      ['"a.1"', '"b"'].map((key) => `module.zone[${key}].module.app[1].terraform_data.disk`),
    ],
  ])('is fixed by its blocks with %s', async (_name, code, before, after, touched) => {
    const list = MODULES.replace('./item', '../item');
    const terraform = await workspace({ 'main.tf': code, 'item/main.tf': ITEM, 'list/main.tf': list });
    terraform.set({ customers: before });
    await terraform.apply();
    terraform.set({ customers: after });
    const shifted = await terraform.plan();
    expect(causesOf(shifted)).toEqual(['count-index-shift']);
    expect(causesOf(await explain(shifted.printed))).toEqual(['count-index-shift']);

    const [fix] = shifted.notes[0].fixes;
    terraform.write('main.tf', rekeyed(code, fix));
    terraform.write('list/main.tf', rekeyed(list, fix));
    terraform.write('moved.tf', fix.snippet);
    expect(Object.keys((await terraform.plan()).touched)).toEqual(touched);
  });

  const SALTED = `resource "terraform_data" "salt" { triggers_replace = length(var.customers) }
    ${block('input = join("-", [var.customers[count.index], terraform_data.salt.id])')}`;

  it.each([
    ['duplicates', UPDATED, ['ash', 'elm', 'elm', 'oak'], ['ash', 'elm', 'oak'], 'confirmed'],
    ['unknown values', SALTED, NAMES, ['ash', 'fir', 'oak'], 'suspected'],
    ['a rename', UPDATED, NAMES, ['ash', 'box', 'fir', 'oak'], undefined],
    ['the last removed', UPDATED, NAMES, ['ash', 'elm', 'fir'], undefined],
    ['the last removed beside unknown values', SALTED, NAMES, ['ash', 'elm', 'fir'], undefined],
  ])('gets no blocks with %s', async (_name, code, before, after, basis) => {
    const terraform = await workspace({ 'main.tf': code });
    terraform.set({ customers: before });
    await terraform.apply();
    terraform.set({ customers: after });
    const { notes } = await terraform.plan();
    expect(notes).toMatchObject(basis ? [{ cause: 'count-index-shift', basis }] : []);
    expect(JSON.stringify(notes)).not.toContain('moved {');
  });
});

it('keeps a scaled group at its size once either fix for a reset is made', async () => {
  const code = (size) => `
    resource "aws_launch_template" "shop" {
      image_id      = "ami-0c0ffee0c0ffee001"
      instance_type = "m5.large"
    }
    resource "aws_autoscaling_group" "shop" {
      name               = "shop"
      min_size           = 1
      max_size           = 9
      availability_zones = ["eu-west-1a"]
      wait_for_capacity_timeout = "0"
      launch_template {
        id      = aws_launch_template.shop.id
        version = aws_launch_template.shop.latest_version
      }
      ${size}
    }`;
  const terraform = await workspace({ 'provider.tf': AWS_PROVIDER, 'main.tf': code('desired_capacity = 2') });
  await terraform.apply();
  const client = new AutoScalingClient();
  await client.send(new SetDesiredCapacityCommand({ AutoScalingGroupName: 'shop', DesiredCapacity: 5 }));

  const reset = await terraform.plan();
  expect(reset).toMatchObject({ exit: 1, notes: [{ cause: 'desired-capacity-reset', facts: { from: 5, to: 2 } }] });
  expect(causesOf(await explain(reset.printed))).toEqual(['desired-capacity-reset']);

  for (const size of ['', `desired_capacity = 2\n${reset.notes[0].fixes[1].snippet}`]) {
    terraform.write('main.tf', code(size));
    const fixed = await terraform.plan();
    expect(fixed).toMatchObject({ exit: 0, notes: [] });
    expect(fixed.touched).toEqual({});
  }

  terraform.write('main.tf', code('desired_capacity = 3').replace('m5.large', 'c5.large'));
  expect(await terraform.plan()).toMatchObject({ exit: 0, notes: [] });
});

it('judges groups made by a module of dynamic blocks, before any id is known', async () => {
  const folder = join(import.meta.dirname, 'terraform');
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.tf'));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
  const { notes, notChecked } = await (await workspace({ ...files, 'provider.tf': AWS_PROVIDER })).plan();
  const found = notes
    .filter(({ severity }) => severity !== 'info')
    .map(({ subject, cause }) => `${subject.address} ${cause}`);
  expect(found.sort()).toEqual([
    'aws_autoscaling_group.pool["small"] hook-misses-first-launch',
    'aws_autoscaling_group.pool["small"] placement-group-type-unsupported',
    'module.web.aws_autoscaling_group.this[0] hook-outlasts-wait',
    'module.web.aws_autoscaling_group.this[0] placement-group-type-unsupported',
    'module.web.aws_autoscaling_group.this[0] refresh-checkpoint-delay-default',
  ]);
  expect(JSON.stringify([notes, notChecked])).not.toMatch(/sw0rdfish|ZXhwb3J0|hush-hush/);
});

it.each([
  ['an index', 'var.ids[0]'],
  ['element()', 'element(var.ids, 0)'],
])('explains a set that is read with %s, however Terraform prints it', async (_name, expression) => {
  const terraform = await workspace({
    'main.tf': `variable "ids" {\ntype = set(string)\ndefault = ["a"]\n}\noutput "id" { value = ${expression} }`,
  });
  for (const args of [['plan'], ['plan', '-no-color'], ['plan', '-json']]) {
    const { stdout, stderr } = await terraform.attempt(...args);
    expect(causesOf(await explain(stdout + stderr))).toEqual(['set-indexed']);
  }
});
