import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { explainer, explainText } from '../../api/explain.js';
import { chunkDecoder, MOST_BYTES } from '../../readers/input/read-text.js';
import { LONGEST_LINE } from '../../readers/log/split-lines.js';
import { cli, folderWith } from '../support/cli.js';
import { LAYOUTS } from '../support/log-layouts.js';

const MESSAGE = "The key pair 'ops' does not exist. Launching EC2 instance failed.";

describe('a log that is read as a stream', () => {
  it.each(['utf8', 'utf16le'])('gives the same report when it comes byte by byte in %s', (encoding) => {
    const text = LAYOUTS["Terraform's box"](MESSAGE, 'other text').replaceAll('\n', '\r\n');
    const log = explainer({}, 0);
    const decode = chunkDecoder();
    for (const byte of Buffer.from(`\ufeff${text}`, encoding)) log.write(decode(Uint8Array.of(byte)));
    expect(log.end()).toEqual(explainText(text, {}, 0));
  });

  it.each([-640, -600, -30, 0])('keeps a message whole that lies %i from where a long line is cut', (offset) => {
    const line = `${'1 '.repeat((LONGEST_LINE + offset) / 2)}${MESSAGE} ${'1 '.repeat(1000)}`;
    expect(explainText(line, {}, 0).notes).toMatchObject([{ cause: 'key-pair-not-found', awsSaid: MESSAGE }]);
  });

  it('is refused when it is past the limit', async () => {
    const path = join(folderWith({ 'a.log': MESSAGE }), 'a.log');
    truncateSync(path, MOST_BYTES + 1);
    expect(await cli(['explain', path])).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('limit of 256 MiB'),
    });
  });
});

it('says when a log has more plans than it reads, and still finds the error after them', () => {
  const plans = Array.from({ length: 33_000 }, (_, i) => `# a.b${i} will be created\nPlan: 1 to add\n`);
  const { notes, notChecked } = explainText(plans.join('') + MESSAGE, {}, 0);
  expect(notes.map(({ cause }) => cause)).toEqual(['key-pair-not-found']);
  expect(notChecked).toEqual(['plans after their first 32 MiB of text']);
});
