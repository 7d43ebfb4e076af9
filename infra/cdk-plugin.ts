import type {
  IPolicyValidationContext,
  IPolicyValidationPlugin,
  PolicyValidationPluginReport,
  PolicyViolation,
} from 'aws-cdk-lib';
import { fails, judge } from '../api/check.js';
import { CATALOGUE, findCause } from '../core/causes/catalogue.js';
import type { CauseId } from '../core/model/cause-ids.js';
import type { Note } from '../core/model/note.js';
import { noteParagraphs } from '../core/text/note-text.js';
import { printable } from '../core/text/quote.js';
import { quoted } from '../core/text/words.js';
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
  private readonly props: AsgGuardrailChecksProps;

  constructor(props: AsgGuardrailChecksProps = {}) {
    const stray = props.ignore?.find((id) => !findCause(id));
    if (stray !== undefined) throw new UserError(`AsgGuardrailChecks: there is no cause ${quoted(stray)} to ignore.`);
    if (![undefined, 'error', 'warning'].includes(props.failOn)) {
      throw new UserError('AsgGuardrailChecks: failOn must be "error" or "warning".');
    }
    this.props = props;
  }

  validate({ templatePaths, stackTemplates }: IPolicyValidationContext): PolicyValidationPluginReport {
    const { failOn = 'error', ignore = [] } = this.props;
    // Older releases of the CDK give only the paths.
    const regions = new Map(stackTemplates?.map(({ templatePath, region }) => [templatePath, region]));
    const files = templatePaths.flatMap((path) => readStack(path, { region: regions.get(path) }));
    const { notes } = judge(files, ignore, Date.now());
    return {
      success: !fails(notes, failOn),
      violations: notes.map((note) => toViolation(note, fails([note], failOn))),
      pluginVersion: this.version,
    };
  }
}
