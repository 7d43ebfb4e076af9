import type {
  IPolicyValidationContext,
  IPolicyValidationPlugin,
  PolicyValidationPluginReport,
  PolicyViolation,
} from 'aws-cdk-lib';
import { causesToIgnore, fails, judge } from '../api/judge.js';
import { CATALOGUE } from '../core/causes/catalogue.js';
import type { CauseId } from '../core/model/cause-ids.js';
import type { Note, Severity } from '../core/model/note.js';
import { noteParagraphs } from '../core/text/note-text.js';
import { printable } from '../core/text/quote.js';
import manifest from '../package.json' with { type: 'json' };
import { readStack } from '../readers/cloudformation/assembly.js';
import { UserError } from '../readers/input/user-error.js';

export interface AsgGuardrailChecksProps {
  /** The mildest severity that fails the synth. Default: error. */
  readonly failOn?: 'error' | 'warning';
  /** Causes to leave out. */
  readonly ignore?: readonly CauseId[];
}

function toViolation(note: Note, failing: boolean): PolicyViolation {
  const fixes = noteParagraphs({ ...note, evidence: [] }).join('\n');
  return {
    ruleName: note.cause,
    description: printable([`${note.headline}.`, ...note.evidence].join(' ')),
    fix: fixes.replace(/^FIX: /, '') || undefined,
    // Once a rule is acknowledged, the CDK decides again whether the synth fails, and only by this word.
    severity: failing ? 'error' : note.severity,
    violatingResources: [{ resourceLogicalId: note.subject.address, templatePath: note.subject.file, locations: [] }],
  };
}

/** Runs `asg-guardrail check` in each synth: `Validations.of(app).addPlugins(new AsgGuardrailChecks())`. */
export class AsgGuardrailChecks implements IPolicyValidationPlugin {
  readonly name: string = manifest.name;
  readonly version: string = manifest.version;
  readonly ruleIds: string[] = CATALOGUE.map(({ id }) => id);
  private readonly failOn: Severity;
  private readonly ignore: CauseId[];

  constructor(props: AsgGuardrailChecksProps = {}) {
    if (![undefined, 'error', 'warning'].includes(props.failOn)) {
      throw new UserError('AsgGuardrailChecks: failOn must be "error" or "warning".');
    }
    this.failOn = props.failOn ?? 'error';
    this.ignore = causesToIgnore(props.ignore ?? []);
  }

  validate({ stackTemplates }: IPolicyValidationContext): PolicyValidationPluginReport {
    const { failOn, ignore } = this;
    const files = stackTemplates.flatMap(({ templatePath, region }) => readStack(templatePath, { region }));
    const { notes } = judge(files, ignore, Date.now());
    return {
      success: !fails(notes, failOn),
      violations: notes.map((note) => toViolation(note, fails([note], failOn))),
      pluginVersion: this.version,
    };
  }
}
