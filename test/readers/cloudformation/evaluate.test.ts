// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Fn::Sub has the same syntax
import { describe, expect, test } from 'vitest';
import { get, rootOf } from '../../../readers/cloudformation/evaluate.js';
import { parseTemplate } from '../../../readers/cloudformation/parse.js';

const SECTIONS = `
Parameters:
  Stage: {Type: String, Default: prod}
  Open: {Type: String}
  Types: {Type: CommaDelimitedList, Default: "m5.large, c5.large"}
  Secret: {Type: String, Default: sw0rdfish, NoEcho: true}
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /farm/type}
Mappings:
  Sizes: {prod: {Type: r5.large}, eu-west-1: {Type: c5.large}}
Conditions:
  Prod: !Equals [!Ref Stage, prod]
  Test: !Not [!Condition Prod]
  Unknown: !Equals [!Ref Open, x]
  Never: !And [!Condition Unknown, !Condition Test]
  Always: !Or [!Condition Unknown, !Condition Prod]
  Perhaps: !And [!Condition Unknown, !Condition Prod]
  Ring: !Not [!Condition Ring]
`;

function evaluated(expression, given = {}) {
  const { value } = parseTemplate({ name: 'farm.yaml', text: `${SECTIONS}Outputs:\n  Out: ${expression}` });
  const tally = { file: 'farm.yaml', count: 0, most: 10_000 };
  const parameters = new Map(Object.entries(given));
  const scope = { template: value, parameters, conditions: new Map(), depth: 0, tally };
  return get(scope, rootOf(scope), 'Outputs', 'Out');
}

describe('intrinsic functions', () => {
  test.each([
    ['!Ref Stage', 'prod', ['Stage']],
    ['!Ref Types', ['m5.large', 'c5.large'], ['Types']],
    ['!Select [1, !Ref Types]', 'c5.large', ['Types']],
    ['!Select [0, [a, !Ref Open]]', 'a', []],
    ['!Select [1, !Split [".", m5.large]]', 'large', []],
    ['!Select [1, !GetAZs ""]', 'GetAZs[1]', []],
    ['!Sub "${Stage}-${!Kept}"', 'prod-${Kept}', ['Stage']],
    ['!Sub ["${Stage}.${Size}", {Stage: m5, Size: !If [Prod, large, small]}]', 'm5.large', ['Stage']],
    ['!Join [".", [m5, !Ref AWS::NoValue, large]]', 'm5.large', []],
    ['!FindInMap [Sizes, !Ref Stage, Type]', 'r5.large', ['Stage']],
    ['!FindInMap [Sizes, dev, Type, {DefaultValue: t3.small}]', 't3.small', []],
    ['{"Fn::Length": !Ref Types}', 2, ['Types']],
    ['!If [Test, a, b]', 'b', ['Stage']],
    ['!If [Never, a, b]', 'b', ['Stage']],
    ['!If [Always, a, b]', 'a', ['Stage']],
    ['!If [Prod, !Ref AWS::NoValue, b]', undefined, ['Stage']],
  ])('%s is %j', (expression, value, assumed) => {
    const cell = evaluated(expression);
    expect([cell.value, cell.assumed, cell.gap]).toEqual([value, assumed, undefined]);
  });

  test.each([
    ['!Ref Open', /Open has no default/],
    ['!Ref Secret', /NoEcho/],
    ['!Sub "a-${Secret}"', /NoEcho/],
    ['!Ref Stored', /SSM/],
    ['!If [Perhaps, a, b]', /Open has no default/],
    ['!If [Ring, a, b]', /depends on itself/],
    ['!If [constructor, a, b]', /cannot be worked out/],
    ['!FindInMap [Sizes, !Ref AWS::Region, Type, {DefaultValue: x}]', /AWS::Region/],
    ['!FindInMap [Sizes, dev, Type]', /no such key/],
    ['!Select [9, [a]]', /no such item/],
    ['!Join [",", !ImportValue list]', /ImportValue/],
    ['!Rain::Env TYPE', /Rain::Env/],
    ['"{{resolve:secretsmanager:farm}}"', /filled in/],
    [`${'!Sub ["${a}${a}", {a: '.repeat(60)}x${'}]'.repeat(60)}`, /too long/],
  ])('%s is unknown', (expression, reason) => {
    expect(evaluated(expression)).toMatchObject({ value: undefined, gap: { reason: expect.stringMatching(reason) } });
  });

  test.each(['!Ref Node', '!GetAtt Node.Arn', '!GetAtt [Node, Arn]', '!Sub "${Node.Arn}"'])(
    '%s names a resource',
    (expression) => {
      expect(evaluated(expression).resource).toBe('Node');
    },
  );

  test('a given value replaces the default and is not assumed', () => {
    expect(evaluated('!If [Prod, a, b]', { Stage: 'dev' })).toMatchObject({ value: 'b', assumed: [] });
    expect(evaluated('!FindInMap [Sizes, !Ref AWS::Region, Type]', { 'AWS::Region': 'eu-west-1' }).value).toBe(
      'c5.large',
    );
  });
});
