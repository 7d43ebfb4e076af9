import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseTemplate } from '../../../readers/cloudformation/parse.js';
import { MOST_CHARACTERS } from '../../../readers/cloudformation/parsed.js';
import { UserError } from '../../../readers/input/user-error.js';

const parse = (text) => parseTemplate({ name: 'farm.yaml', text });

describe('parseTemplate', () => {
  test.each([
    ['a: !Ref B', { Ref: 'B' }],
    ['a: !GetAtt B.Arn', { 'Fn::GetAtt': 'B.Arn' }],
    ['a: !GetAZs', { 'Fn::GetAZs': '' }],
    ['a: !Not [!Condition C]', { 'Fn::Not': [{ Condition: 'C' }] }],
    ['a: !Base64\n  Fn::Sub: x', { 'Fn::Base64': { 'Fn::Sub': 'x' } }],
    ['a: !Join [-, [x, y]]', { 'Fn::Join': ['-', ['x', 'y']] }],
    ['a: !Rain::Embed boot.sh', { 'Fn::Rain::Embed': 'boot.sh' }],
    ['a: [1.10, 012, 2010-09-09, True, "True", ~]', ['1.10', '012', '2010-09-09', 'true', 'True', null]],
    ['b: &b {x: 1, y: 2}\na: {y: 3, <<: *b}', { x: '1', y: '3' }],
    ['a: 1\na: 2', '2'],
    ['a: "x"# no space', 'x'],
    ['---\na: 1\n---\n', '1'],
    ['{\n\t"a": {\n\t\t"b": [1,],\n\t}\n}', { b: ['1'] }],
    ['a:\n  b: !Join ["", [\n"x",\n  "y"\n]]\n  c: z', { b: { 'Fn::Join': ['', ['x', 'y']] }, c: 'z' }],
    ['a:\n  b: "one\ntwo"\n  c: |\n    z', { b: 'one two', c: 'z\n' }],
    ['a:\n  "b": [x,\ny]\n  "c": |\n    z\n  d: \'1\n2\'', { b: ['x', 'y'], c: 'z\n', d: '1 2' }],
    ['a:\n- [one\ntwo]\n- "k": v\n  l: "\\"\nw"', [['one two'], { k: 'v', l: '" w' }]],
    ['a:\n  b: !Split [-, x]\n  c: |\n    !Join [-, y]', { b: { 'Fn::Split': ['-', 'x'] }, c: '!Join [-, y]\n' }],
    ['a: [/*, /*/*/GET, https://x/y, //]', ['/*', '/*/*/GET', 'https://x/y', '//']],
  ])('reads %j', (text, a) => {
    expect(parse(text).value.a).toEqual(a);
  });

  test('finds the line of a place, through a short tag, or of the nearest place above it', () => {
    const { lineOf } = parse('# farm\r\na:\r\n  b: !If\r\n    - C\r\n    - d: 1\r\n      e: 2\r\n');
    expect(lineOf(['a', 'b', 'Fn::If', 1, 'e'])).toBe(6);
    expect(lineOf(['a', 'b', 'missing', 'e'])).toBe(3);
  });

  test('keeps the lines after brackets and quotes with no indent', () => {
    const { lineOf } = parse('a:\n  b: !Join [-, [\n"x\ny",\nz\n]] # end\n  c: 1\n');
    expect([lineOf(['a', 'b', 'Fn::Join', 1, 1]), lineOf(['a', 'c'])]).toEqual([5, 7]);
  });

  const nest = (text) => `${'['.repeat(150)}${text}${']'.repeat(150)}`;
  const doubling = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n');
  test.each([
    ['an open bracket', 'a: 1\nb: [x, y\nc: 2\nd: 3\ne: 4', /^farm.yaml:3: not valid YAML/],
    ['a comment that hides a key', 'a: {\n  // why\n  b: 1 }', /^farm.yaml:2: a comment/],
    ['a comment that joins a value', 'a: [\n  /* why */ b ]', /^farm.yaml:2: a comment/],
    ['a repeated section', 'Resources: {A: 1}\nResources: {B: 1}', /^farm.yaml:2: .*also on line 1/],
    ['two documents', 'a: 1\n---\nb: 2', /^farm.yaml:2: a second YAML document/],
    ['an alias with no anchor', 'a: 1\nb: *c', /^farm.yaml:2: this alias/],
    ['an alias inside its own anchor', 'a: &a [*a]', /^farm.yaml:1: this alias/],
    ['aliases that double', `a0: &a0 [x]\n${doubling}`, /limit of 2000000 values/],
    ['deep nesting', `a: ${'['.repeat(300)}${']'.repeat(300)}`, /limit of 200 levels/],
    ['nesting deeper than the stack', `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /limit of 200 levels/],
    ['nesting built from aliases', `a: &a ${nest('x')}\nb: ${nest('*a')}`, /limit of 200 levels/],
    ['a huge file', '#'.repeat(MOST_CHARACTERS + 1), /limit of 8 MiB/],
  ])('refuses %s', (_, text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  test.each(['a: |sw0rdfish\n  x', 'a: "\\xsw0rdfish"', 'a: "x" sw0rdfish', 'a: !sw0rdfish!x y', 'a: [x] sw0rdfish'])(
    "keeps the file's own text out of the error for %j",
    (text) => {
      expect(() => parse(text)).toThrow(/^farm.yaml:1: not valid(?!.*sw)/);
    },
  );

  test('gives a value or a UserError for any text', () => {
    const pieces = [
      ...'[]{}"\'#,|>?\t',
      '\n',
      '\n  ',
      ': ',
      '- ',
      'a',
      '!Ref ',
      '&a ',
      '*a ',
      '<<: ',
      '---\n',
      '!!set ',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((all) => all.join(''));
    const holds = (text) => {
      try {
        return parse(text).lineOf(['a']) >= 0;
      } catch (error) {
        return error instanceof UserError;
      }
    };
    fc.assert(fc.property(texts, holds), { seed: 7, numRuns: 5000 });
  });
});
