import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { check, explain, UserError } from '../../api/index.js';
import { cli, folderWith } from '../support/cli.js';
import { FARM, ref, stack } from '../support/templates.js';

const KEY_PAIR = "The key pair 'ops' does not exist. Launching EC2 instance failed.";

const printed = async (...args) => JSON.parse((await cli([...args, '--format', 'json'])).stdout);
const causesOf = ({ notes }) => notes.map(({ cause }) => cause);

describe('explain', () => {
  it('gives the report that the command prints', async () => {
    const report = explain(KEY_PAIR, { dialect: 'cdk', region: 'eu-west-1' });
    expect(causesOf(report)).toEqual(['key-pair-not-found']);
    expect(report).toStrictEqual(await printed('explain', KEY_PAIR, '--dialect', 'cdk', '--region', 'eu-west-1'));
  });

  it("never takes its text for a path or a cause's id", () => {
    expect(explain(FARM).notes).toEqual([]);
    expect(explain('key-pair-not-found')).toEqual({ schema: 1, notes: [], notChecked: [] });
  });

  it('reads text that still has its byte order mark', () => {
    expect(explain(`\ufeff${KEY_PAIR}\r\n`)).toEqual(explain(KEY_PAIR));
  });

  it('keeps two faults of one cause apart, and merges the repeats of one', () => {
    const reasons = ['User data is limited to 16384 bytes.', 'Invalid BASE64 encoding of user data.'];
    const log = [...reasons, ...reasons].map((reason) => `${reason} Launching EC2 instance failed.`).join('\n\n');
    expect(explain(log).notes.map(({ awsSaid }) => awsSaid.split(' Launching')[0])).toEqual(reasons);
  });

  it.each([
    [
      'security-group-not-found',
      "The security group 'sg-0aa11aa1' does not exist in VPC 'vpc-0aa11aa1'.",
      "The security group 'sg-0aa11aa1' does not exist in VPC 'vpc-0bb22bb2'.",
    ],
    [
      'type-not-in-az',
      'Your requested instance type (m5.large) is not supported in your requested Availability Zone (us-east-1e).',
      'The requested Availability Zone is no longer supported.',
    ],
  ])('gives %s two notes for two faults', (cause, ...reasons) => {
    const log = reasons.map((reason) => `${reason} Launching EC2 instance failed.`).join('\n\n');
    expect(explain(log).notes.map((note) => note.cause)).toEqual([cause, cause]);
  });

  it.each([
    [[' \n'], /^the text: empty\. Give the error's text\.$/],
    [['\0\0\0'], /not a text file/],
    [[Buffer.from(KEY_PAIR)], /^text must be a string/],
    [[undefined], /^text must be a string/],
    [[KEY_PAIR, null], /^options must be an object/],
    [[KEY_PAIR, { dialect: 'latin' }], /^options.dialect must be one of terraform/],
    [[KEY_PAIR, { dialekt: 'cdk' }], /^options has no dialekt/],
  ])('refuses %j', (args, message) => {
    expect(() => explain(...args)).toThrow(UserError);
    expect(() => explain(...args)).toThrow(message);
  });
});

describe('check', () => {
  it('gives the report that the command prints, for one path or a list', async () => {
    const report = await check([FARM]);
    expect(report.notes).not.toEqual([]);
    expect(report).toStrictEqual(await printed('check', FARM));
    expect(await check(FARM)).toStrictEqual(report);
  });

  it('leaves out the causes that it is told to', async () => {
    const ignore = causesOf(await check(FARM));
    expect((await check(FARM, { ignore })).notes).toEqual([]);
  });

  it.each([
    [[[]], /^paths is empty/],
    [[undefined], /^paths must be a string or an array of strings/],
    [[[FARM, 4]], /^paths must be a string or an array of strings/],
    [[FARM, { ignore: [4] }], /^options.ignore\[0\] must be a string/],
    [['missing.yaml'], /^missing.yaml: no such file/],
    [['package.json'], /neither a template nor a plan/],
    [['-'], /does not read standard input/],
    [[FARM, { ignore: ['ami-not-fond'] }], /Did you mean ami-not-found/],
    [[FARM, { ignore: 'unknown' }], /^options.ignore must be an array/],
    [[FARM, { parameters: { Nonesuch: '1' } }], /no template has a parameter "Nonesuch"/],
    [[FARM, { parameters: { Size: 4 } }], /^options.parameters.Size must be a string/],
    [[FARM, { live: true }], /^options has no live/],
  ])('refuses %j', async (args, message) => {
    await expect(check(...args)).rejects.toThrow(UserError);
    await expect(check(...args)).rejects.toThrow(message);
  });

  it('names no flag of the command, which the command adds to its text', async () => {
    const group = { LaunchTemplate: { LaunchTemplateName: 'shared', Version: '1' }, MaxSize: ref('Size') };
    const zones = { AvailabilityZones: [ref('AWS::Region')], PlacementGroup: ref('AWS::StackName') };
    const template = stack({ group: { ...group, ...zones }, Parameters: { Size: { Type: 'Number' } } });
    const file = join(folderWith({ 'farm.json': template }), 'farm.json');
    const notChecked = (await check(file)).notChecked.join('\n');
    for (const gap of ['Size', 'AWS::Region', 'AWS::StackName', 'shared']) expect(notChecked).toContain(gap);
    expect(notChecked).not.toMatch(/--[a-z]{2}/);
    await expect(check(file, { parameters: { Size: 'x' } })).rejects.toThrow(/takes a number\.$/);
    expect((await cli(['check', file])).stdout).toMatch(/To check more: --live .* --parameter/);
  });

  it('gives the line of a broken file', async () => {
    const file = join(folderWith({ 'cut.yaml': 'Resources:\n  Web: "open\n' }), 'cut.yaml');
    await expect(check(file)).rejects.toThrow(/cut\.yaml:\d+: /);
  });
});
