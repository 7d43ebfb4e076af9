import type { CommandOptions } from '../model/action.js';
import type { Subject } from '../model/note.js';

/** Control characters, line separators, marks that reorder text, and halves of a character. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Surrogate}]/gu;

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that a terminal or a mail reader shows as it is. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => (character === '\n' ? '\\n' : unicodeEscape(character)));
}

/** A double-quoted string for JSON, YAML or TypeScript, on one line. */
export function jsonString(text: string): string {
  return printable(JSON.stringify(text));
}

/** A Terraform string in which nothing is interpolated. HCL has no \b or \f. */
export function hclString(text: string): string {
  const escaped = text.replace(/[\\"]/g, '\\$&').replace(/([$%])\{/g, '$1$1{');
  return `"${printable(escaped)}"`;
}

/** One word for bash or zsh. */
export function shellWord(text: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", `'\\''`)}'`;
  const asBytes = (character: string): string =>
    [...new TextEncoder().encode(character)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return `$'${text.replace(/[\\']/g, '\\$&').replace(UNPRINTABLE, asBytes)}'`;
}

function optionWords(name: string, value: CommandOptions[string]): string[] {
  if (value === undefined) return [];
  if (value === true) return [`--${name}`];
  const isWords = Array.isArray(value) && value.every((item) => typeof item === 'string');
  const words: string[] = isWords ? value : [typeof value === 'object' ? JSON.stringify(value) : String(value)];
  // The AWS CLI would read a value that starts with a dash as an option.
  if (words.length === 1 && words[0]?.startsWith('-')) return [shellWord(`--${name}=${words[0]}`)];
  return [`--${name}`, ...words.map(shellWord)];
}

export function toolCommand(words: readonly string[], options: CommandOptions): string {
  const flags = Object.entries(options).flatMap(([name, value]) => optionWords(name, value));
  return [...words.map(shellWord), ...flags].join(' ');
}

/** An AWS CLI command in the subject's Region: `awsCommand(subject, 'ec2 describe-images', { 'image-ids': id })`. */
export function awsCommand(subject: Subject, operation: string, options: CommandOptions = {}): string {
  const words = Object.entries({ ...options, region: subject.region }).flatMap(([name, value]) =>
    optionWords(name, value),
  );
  return ['aws', operation, ...words].join(' ');
}

/** A command of our own about the subject's group, or about GROUP when its name is not known. */
export function guardrailCommand(subject: Subject, command: string, options: CommandOptions = {}): string {
  const words = Object.entries({ ...options, region: subject.region }).flatMap(([name, value]) =>
    optionWords(name, value),
  );
  const group = subject.group ?? 'GROUP';
  const all = group.startsWith('-') ? [...words, '--', shellWord(group)] : [shellWord(group), ...words];
  return ['asg-guardrail', command, ...all].join(' ');
}
