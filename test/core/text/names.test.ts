import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { DIALECTS } from '../../../core/model/dialect.js';
import { awsCommand, guardrailCommand, hclString, jsonString } from '../../../core/text/quote.js';
import { consoleLink } from '../../../functions/mail/mail-parts.js';
import { answers, failed, failureEvent, group } from '../../support/account.js';
import { cli, folderWith } from '../../support/cli.js';
import { misplaced, PLACEMENT, testStack } from '../../support/stack.js';

const NAMES = [
  `it's "quoted"`,
  '$(echo run) `echo run` $HOME; echo run',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the text under test
  '${var.x} %{ if y } $${z}',
  'two\nlines\r\nSubject: other',
  '\u001b[2J\u001b]0;title\u0007\u009b31m',
  'back\\slash \\n',
  '\u202egnp.exe\u2028',
  '本番ウェブ・サーバー群'.repeat(23),
  '🚀'.repeat(127),
  'x'.repeat(255),
  '--profile',
  '__proto__',
];
const UNSAFE = /(?!\n)[\p{Cc}\p{Zl}\p{Bidi_Control}\p{Surrogate}]/u;

/** The words that bash hands to a command. */
const wordsOf = (command) =>
  execFileSync('bash', ['-c', `printf '%s\\0' ${command}`])
    .toString()
    .split('\0')
    .slice(0, -1);

describe.each(NAMES.map((name) => [JSON.stringify(name).slice(0, 30), name]))('the name %s', (_label, name) => {
  const keys = {
    ...misplaced(),
    AutoScalingGroups: [group({ AutoScalingGroupName: name, PlacementGroup: name })],
    PlacementGroups: [{ GroupName: name, Strategy: 'cluster' }],
    Activities: [failed(`${PLACEMENT} ${name}`, 0, { AutoScalingGroupName: name })],
  };

  it.each(DIALECTS)('makes a mail that SNS takes, in %s', async (dialect) => {
    const stack = testStack(keys, { dialect });
    await stack.send(failureEvent(keys.Activities[0]));
    stack.become({ AutoScalingGroups: [] });
    await stack.sweepUntil(120);
    expect(stack.traffic.mails).toHaveLength(2);
    expect(stack.subjects()[0]).toContain('t2.micro cannot join');
    for (const { subject, body } of stack.traffic.mails) {
      expect(subject.length).toBeLessThanOrEqual(99);
      expect(subject).not.toContain('\n');
      expect(subject + body).not.toMatch(UNSAFE);
      expect(body).not.toMatch(/^Subject: other/m);
    }
  });

  it.each(['text', 'json'])('puts no control character on the terminal as %s', async (format) => {
    const folder = folderWith({ 'account.json': answers(keys), 'event.json': failureEvent(keys.Activities[0]) });
    const { stdout } = await cli(['replay', folder, '--format', format]);
    expect(stdout).toContain('t2.micro');
    expect(stdout).not.toMatch(UNSAFE);
  });

  it('is one word in a shell command', () => {
    const option = name.startsWith('-') ? [`--name=${name}`] : ['--name', name];
    expect(wordsOf(awsCommand({}, 'x', { name }))).toEqual(['aws', 'x', ...option]);
    expect(wordsOf(guardrailCommand({ group: name }, 'diagnose')).slice(2)).toEqual(
      name.startsWith('-') ? ['--', name] : [name],
    );
  });

  it('survives YAML and a link', () => {
    expect(parse(`key: ${jsonString(name)}`)).toEqual({ key: name });
    const [, id] = /id=([\w%.~-]*);view=activity$/.exec(consoleLink({ group: name, region: 'eu-west-1' }, 'activity'));
    expect(decodeURIComponent(id)).toBe(name);
  });
});

it('an HCL string reads back as the same text, with no interpolation left in it', () => {
  const pieces = fc.array(fc.constantFrom('$', '%', '{', '}', '"', '\\', '\n', '\t', 'n', '語'), { maxLength: 12 });
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join('');
      const written = hclString(text);
      expect(written).not.toMatch(/(?<!\$)\$\{|(?<!%)%\{/);
      expect(JSON.parse(written).replace(/([$%])\1\{/g, '$1{')).toBe(text);
    }),
    { seed: 7, numRuns: 2000 },
  );
});
