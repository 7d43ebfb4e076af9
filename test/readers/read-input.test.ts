import { describe, expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli.js';
import { clustered, resource, textOf } from '../support/templates.js';

const TEMPLATE = clustered({
  data: { InstanceType: 't2.micro', UserData: '#!/bin/sh // sw0rdfish /* */' },
  resources: { Logs: resource('S3::Bucket', { BucketName: 'logs' }) },
});
const CLEAN = textOf(TEMPLATE);
const KEY = '"PlacementGroup":';
const lineOf = (part) => CLEAN.slice(0, CLEAN.indexOf(part)).split('\n').length;
const check = (stdin) => cliJson(['check', '-'], { stdin });
/** Writes at the end of the line above the key, so that no line moves. */
const above = (words, text = CLEAN) => text.replace(new RegExp(`\\n +${KEY}`), ` ${words}$&`);

describe('a JSON template', () => {
  test('has its note on the line of the setting', async () => {
    const { exit, notes } = await check(CLEAN);
    expect([exit, notes[0].subject.line]).toEqual([1, lineOf(KEY)]);
  });

  test.each([
    ['a // comment', above('// close together')],
    ['a /* comment', CLEAN.replace(KEY, `/* a, "b": c */ ${KEY}`)],
    ['a # comment', above('# it\'s "close" /*')],
    ['comments of two kinds', above('# one', CLEAN.replace('"cluster"', '/*two*/"cluster"// three'))],
    ['comments before and after it', `/* farm */ ${CLEAN} // end\n# end`],
    ['trailing commas', CLEAN.replace(/(["\]}])(\n *[\]}])/g, '$1,$2')],
    ['lone carriage returns', above('// close').replaceAll('\n', '\r')],
    ['single quotes', CLEAN.replace('"cluster"', "'cluster'")],
    ['a short tag', CLEAN.replace(/\{(\s+)"Ref": "Rack"(\s+)\}/, '!Ref Rack$1$2')],
    ['a key repeated with the same value', above('"MinSize": "1",')],
    ['a repeated remark', above('"//": "a", "//": "b",')],
    ['a key repeated where no check looks', CLEAN.replace('"logs"', '"logs", "BucketName": "b"')],
  ])('with %s gives the result of the clean file', async (_, text) => {
    expect(text).not.toBe(CLEAN);
    expect(await check(text)).toEqual(await check(CLEAN));
  });

  const at = lineOf(KEY);
  const repeated = (line) => `this key is also on line ${line}`;
  test.each([
    ['a ; comment', above('; sw0rdfish'), at - 1, 'not valid JSON'],
    ['an HTML comment', above('<!-- sw0rdfish -->'), at - 1, 'not valid JSON'],
    ['a comment that never closes', `${CLEAN.slice(0, -1)}/* sw0rdfish}`, 1, 'cut short'],
    ['curly quotes', CLEAN.replace(KEY, '“PlacementGroup”:'), at, 'not valid JSON'],
    ['a no-break space', CLEAN.replace(KEY, `\u00a0${KEY}`), at, 'no-break space'],
    ['a missing comma', above('"A": 1'), at, 'A comma'],
    ['a second template', `${CLEAN}\n${CLEAN}`, CLEAN.split('\n').length + 1, 'other text follows'],
    ['a repeated setting', above(`${KEY} "sw0rdfish",`), at, repeated(at - 1)],
    ['a repeated resource', CLEAN.replace('"Logs"', '"Farm"'), lineOf('"Logs"'), repeated(lineOf('"Farm"'))],
    ['a repeated section', CLEAN.replace(/\}$/, ', "Resources": {}}'), CLEAN.split('\n').length, repeated(2)],
    ['deep nesting', above(`"A": ${'['.repeat(9000)}${']'.repeat(9000)},`), at - 1, 'limit of 200'],
  ])('with %s is refused at its line', async (_, stdin, line, words) => {
    const { exit, stderr } = await cli(['check', '-'], { stdin });
    expect(exit).toBe(2);
    expect(stderr).toMatch(new RegExp(`standard input:${line}: .*${words}`));
    expect(stderr).not.toContain('sw0rdfish');
  });
});

test.each([
  ['// from CI', /input:1: .*Remove the comment/],
  ['```json', /input:1: .*Markdown fence/],
])('names %j above a plan', async (line, message) => {
  const { exit, stderr } = await cli(['check', '-'], { stdin: `${line}\n{"format_version":"1.2"}` });
  expect([exit, stderr]).toEqual([2, expect.stringMatching(message)]);
});
