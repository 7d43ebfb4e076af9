import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CATALOGUE } from '../../core/causes/catalogue.js';
import type { Note, Report, Severity } from '../../core/model/note.js';
import { noteParagraphs } from '../../core/text/note-text.js';
import { printable } from '../../core/text/quote.js';
import manifest from '../../package.json' with { type: 'json' };

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

/** Code scanning matches a result to a file by its path from the checkout's root. */
function uriOf(file: string): string {
  const path = relative('.', file);
  const steps = path.split(sep);
  return steps[0] === '..' || isAbsolute(path) ? pathToFileURL(file).href : steps.map(encodeURIComponent).join('/');
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/\{\d{1,9}\}/g, '{$&}').replace(/\](?=\()/g, '\\]') };
}

function resultOf(note: Note, ruleIndex: number): object {
  // A plan has no lines, and code scanning takes no result without one.
  const { file = '', line = 1, address } = note.subject;
  const headline = printable([address, note.headline].filter(Boolean).join(': '));
  return {
    ruleId: note.cause,
    ruleIndex,
    level: LEVELS[note.severity],
    message: messageOf([`${headline}.`, ...noteParagraphs(note)].join('\n\n')),
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } },
        logicalLocations: address === undefined ? undefined : [{ fullyQualifiedName: address, kind: 'resource' }],
      },
    ],
    partialFingerprints: { 'causeAndAddress/v1': `${note.cause} ${address ?? ''}` },
  };
}

/** The report as a SARIF 2.1.0 log. */
export function toSarif({ notes, notChecked }: Report): object {
  const causes = CATALOGUE.filter(({ id }) => notes.some(({ cause }) => cause === id));
  const rules = causes.map(({ id, doc }) => ({
    id,
    shortDescription: { text: doc.meaning.split(/(?<=\.) /, 1)[0] },
    fullDescription: { text: doc.meaning },
    help: { text: doc.fix },
  }));
  const notifications = notChecked.map((what) => ({ level: 'note', message: messageOf(`Not checked: ${what}`) }));
  const run = {
    tool: { driver: { name: manifest.name, version: manifest.version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    results: notes.map((note) =>
      resultOf(
        note,
        causes.findIndex(({ id }) => id === note.cause),
      ),
    ),
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}
