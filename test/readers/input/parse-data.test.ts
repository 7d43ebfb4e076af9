import { describe, expect, it } from 'vitest';
import { parseData } from '../../../readers/input/parse-data.js';
import { MOST_YAML_BYTES } from '../../../readers/input/parse-yaml.js';

const parse = (text) => parseData({ name: 'f', text });
const bomb = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join('\n');

describe('parseData', () => {
  it.each([
    ['JSON Lines with CRLF', '{"a":1}\r\n\r\n{"a":"}\\\\"}\r\n', [{ a: 1 }, { a: '}\\' }]],
    ['joined documents', '{\n"a": 1\n}[2]', [{ a: 1 }, [2]]],
    ['YAML documents with an alias', 'a: &x [1]\nb: *x\n---\n- c\n', [{ a: [1], b: [1] }, ['c']]],
    [
      'YAML ids and times as text',
      'Owner: 012345678901\nId: 12e45678\nAt: 2026-05-12 10:00:00+00:00\nSize: 10\nValue: 32.0',
      [{ Owner: '012345678901', Id: '12e45678', At: '2026-05-12 10:00:00+00:00', Size: 10, Value: 32 }],
    ],
  ])('reads %s', async (_name, text, values) => {
    expect(await parse(text)).toEqual(values);
  });

  it.each([
    ['nothing', ' \n', /^f: the file is empty/],
    ['binary data', 'PK\0sw0rdfish', /^f: not a text file/],
    ['prose', 'sw0rdfish', /^f: holds no JSON or YAML/],
    ['a cut-off line', '{"a":1}\n{"a":"sw0rdfish', /^f:2: .*cut short/],
    ['a missing comma', '{\n"a":1\n"b":"sw0rdfish"}', /^f:3: not valid JSON/],
    ['a bare word', '{\n"a":true,\n"b":sw0rdfish}', /^f:3: not valid JSON/],
    ['a last comma', '[\n1,\n2,]', /^f:3: not valid JSON/],
    ['text after the JSON', '{}\n\nsw0rdfish', /^f:3: other text follows/],
    ['a comment in JSON', '{\n// sw0rdfish\n"a":1}', /^f:2: .*Remove the comment/],
    ['a comment above JSON', '// sw0rdfish\n{"a": 1}', /^f:1: .*Remove the comment/],
    ['a Markdown fence', '\n```json\n{"a":"sw0rdfish"}\n```', /^f:2: .*Markdown fence/],
    ['broken YAML', 'a: 1\nb: sw0rdfish: c', /^f:2: not valid YAML/],
    ['deep JSON', '['.repeat(100_000), /^f:1: nested deeper than the limit of 200/],
    ['deep YAML', `a: ${'['.repeat(100_000)}`, /^f:1: nested deeper/],
    ['deep block YAML', '- '.repeat(100_000), /^f:1: nested deeper/],
    ['an alias bomb', `k0: &a0 [x]\n${bomb}`, /limit of 1000/],
    ['a circular alias', 'a: &sw0rdfish\n  b: *sw0rdfish', /^f:2: this YAML alias is inside/],
    ['huge YAML', 'a'.repeat(MOST_YAML_BYTES + 1), /16 MiB for YAML/],
  ])('refuses %s without quoting it', async (_name, text, line) => {
    const error = await parse(text).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'UserError', message: expect.stringMatching(line) });
    expect(error.message).not.toContain('sw0rd');
  });
});
