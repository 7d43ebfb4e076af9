import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { explainText } from '../../api/explain.js';
import { CATALOGUE } from '../../core/causes/catalogue.js';
import { keywordsOf } from '../../core/diagnosis/keywords.js';
import { patternsOf, TIERS } from '../../core/diagnosis/recognise.js';
import { parseData } from '../../readers/input/parse-data.js';
import { decode } from '../../readers/input/read-text.js';
import { sieveOf } from '../../readers/log/sieve.js';
import { findKeywords } from '../../scripts/keywords.js';
import { answers, failed, failureEvent } from '../support/account.js';
import { cli } from '../support/cli.js';

const RUNS = { seed: 20_260_512, numRuns: 200 };
const MESSAGE = "Placement groups may not be used with instances of type 't2.micro'. Launching EC2 instance failed.";
const ACCOUNT = answers({ Activities: [failed(MESSAGE)], InstanceTypeOfferings: undefined });
const SAMPLES = [JSON.stringify(ACCOUNT, null, 2), stringify(ACCOUNT), JSON.stringify(failureEvent(failed(MESSAGE)))];

const junk = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom(...'{}[]",:\\\n\t&*|│', '\u001b[31m', 'Error: ', 'null'),
);
/** A sample with a few pieces cut out or put in. */
const damaged = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.array(fc.tuple(fc.nat(), fc.nat(40), junk), { maxLength: 3 }))
  .map(([sample, edits]) =>
    edits.reduce(
      (text, [at, cut, put]) => text.slice(0, at % sample.length) + put + text.slice((at % sample.length) + cut),
      sample,
    ),
  );

describe('the readers', () => {
  it('give back JSON documents however they are joined and encoded', async () => {
    const documents = fc.array(fc.array(fc.jsonValue({ stringUnit: 'binary' })), { minLength: 1 });
    const saving = [fc.constantFrom('', '\n', '\r\n'), fc.constantFrom(0, 2), fc.constantFrom('utf8', 'utf16le')];
    const property = fc.asyncProperty(documents, ...saving, async (values, joint, indent, encoding) => {
      const text = values.map((value) => JSON.stringify(value, null, indent)).join(joint);
      const read = await parseData({ name: 'f', text: decode(Buffer.from(`\ufeff${text}`, encoding)) });
      expect(JSON.stringify(read)).toBe(JSON.stringify(values));
    });
    await fc.assert(property, RUNS);
  });

  it.each([[['explain']], [['diagnose', '--from', '-']]])(
    'end %j on damaged input with a report or one line',
    async (args) => {
      const property = fc.asyncProperty(damaged, async (stdin) => {
        const { exit, stdout, stderr } = await cli([...args, '--format', 'json'], { stdin });
        if (exit !== 2) expect(JSON.parse(stdout).schema).toBe(1);
        else expect(stderr).toMatch(/^asg-guardrail: standard input(?!.*fault in asg-guardrail)[^\n]*\n$/);
      });
      await fc.assert(property, RUNS);
    },
  );

  it('find a message at any width, behind any gutter, anywhere in a log', () => {
    const gutter = fc.constantFrom('', '│ ', '> ', '[10:00:00] ', '2026-05-12T10:00:00.000Z │ ', 'app-1  | ');
    const property = fc.property(fc.integer({ min: 25, max: 120 }), gutter, fc.nat(900), (width, prefix, before) => {
      const lines = MESSAGE.match(new RegExp(`\\S.{0,${width}}(?= |$)`, 'g'));
      const log = [...Array(before).fill('Fetched sw0rdfish.'), ...lines, 'sent sw0rdfish'].map(
        (line) => prefix + line,
      );
      expect(explainText(log.join('\n'), {}, 0).notes).toMatchObject([
        { awsSaid: MESSAGE, facts: { instanceType: 't2.micro' } },
      ]);
    });
    fc.assert(property, RUNS);
  });
});

describe('the keyword sieve', () => {
  it.each([
    [/Key pairs? (?:is|are) missing/i, ['key pair']],
    [/(?:alpha|beta)\.x|gamma\d{1,3}/, ['alpha', 'beta', 'gamma']],
    [/(?:optional)?(?<!behind)(?=ahead)[a|b(]{4}/, []],
    [/long enough|no/, []],
  ])('finds the keywords of %s', (pattern, keywords) => {
    expect(findKeywords(pattern)).toEqual(keywords);
  });

  it('never hides a pattern that matches', () => {
    const word = fc.constantFrom('abcd', 'efghi', 'k', '\\.', '\\d', '[a|(]', ' ');
    const repeat = fc.constantFrom('', '', '?', '{0,2}', '{1,2}');
    const sequence = (part) =>
      fc.array(fc.tuple(part, repeat), { minLength: 1, maxLength: 3 }).map((parts) => parts.flat().join(''));
    const choice = (part) => fc.array(sequence(part), { minLength: 1, maxLength: 2 }).map((all) => all.join('|'));
    const matching = choice(
      fc.oneof(
        word,
        choice(word).map((inner) => `(?:${inner})`),
      ),
    ).chain((source) =>
      fc.tuple(fc.constant({ pattern: new RegExp(source, 'i') }), fc.stringMatching(new RegExp(`^(?:${source})$`))),
    );
    fc.assert(
      fc.property(matching, ([item, text]) =>
        sieveOf([item], ({ pattern }) => findKeywords(pattern))(text.toUpperCase()).has(item),
      ),
      RUNS,
    );
  });
});

describe("the catalogue's patterns", () => {
  const patterns = CATALOGUE.flatMap((cause) =>
    [...TIERS.flatMap((tier) => patternsOf(cause, tier)), ...(cause.values ?? [])].map((pattern) => [
      cause.id,
      pattern,
    ]),
  );
  /** The source with each escape and class as one letter. */
  const skeletonOf = ({ source }) => source.replace(/\\[pP]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]/g, 'x');
  const breaking = (isWrong) => patterns.filter(([, pattern]) => isWrong(pattern)).map((pair) => pair.join(' '));

  // A pattern that reads a bounded stretch from each place does bounded work there.
  it('bound every repeat, and so take linear time', () => {
    expect(breaking((pattern) => /[*+]|\{\d+,\}/.test(skeletonOf(pattern)))).toEqual([]);
  });

  // Without one, a pattern runs over every line of a log.
  it('each have a keyword, if they recognise a message', () => {
    const recognising = CATALOGUE.flatMap((cause) => TIERS.flatMap((tier) => patternsOf(cause, tier)));
    expect(recognising.filter((pattern) => keywordsOf(pattern).length === 0)).toEqual([]);
  });

  it('keep no position between messages', () => {
    expect(breaking(({ global, sticky }) => global || sticky)).toEqual([]);
  });
});
