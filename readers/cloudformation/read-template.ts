import { known } from '../../core/model/fact.js';
import { distinct } from '../../core/model/lists.js';
import { emptySnapshot, type Snapshot } from '../../core/model/snapshot.js';
import { listed } from '../../core/text/words.js';
import type { Checkable } from '../checkable.js';
import { dig, isObject, member } from '../json.js';
import { refuseManyGroups } from '../limits.js';
import { linkTemplateUsers } from '../sharing.js';
import { scalarOf } from './cell.js';
import { readDeploy } from './deploy.js';
import type { Scope } from './evaluate.js';
import { readGroup, readHooks, readScalers } from './group.js';
import { readLaunch } from './launch.js';
import { checkGivenValue, type ParameterValues } from './parameters.js';
import type { Parsed } from './parsed.js';
import { constructOf, placeNote, type ReadGroup } from './place-note.js';
import { createReading } from './reading.js';
import { type Resource, type Resources, readResources } from './resources.js';
import { unreadParts } from './unread.js';

export interface TemplateOptions {
  parameters?: ParameterValues;
  region?: string;
  stackName?: string;
  /** Set for a template of a cloud assembly: the asset ids of the nested stacks that are read beside it. */
  nestedAssets?: readonly string[];
}

/** An ordinary group uses a few hundred values, and CloudFormation takes 500 resources. */
const MOST_READS = 1_000_000;

export function isTemplate(value: unknown): boolean {
  return isObject(member(value, 'Resources'));
}

function isSynthesized(template: unknown, { all }: Resources): boolean {
  return (
    dig(template, 'Parameters', 'BootstrapVersion') !== undefined ||
    dig(template, 'Resources', 'CDKMetadata') !== undefined ||
    all.some((resource) => constructOf(resource) !== undefined)
  );
}

function readOne(scope: Scope, resources: Resources, group: Resource, blank: () => Snapshot): ReadGroup {
  const { tally } = scope;
  const countBefore = tally.count;
  const r = createReading(scope, resources, blank());
  const name = scalarOf(r.at(group.properties, 'AutoScalingGroupName')) || group.id;
  r.use(group.created);
  const read = {
    subject: { ...r.snapshot.subject, group: name },
    group: known(readGroup(r, group, name)),
    launch: readLaunch(r, group.properties),
    hooks: known(readHooks(r, group)),
    scalers: known(readScalers(r, group)),
    deploy: readDeploy(r, group),
  };
  const where = `${r.snapshot.subject.file} ${group.id}`;
  const notChecked = [...r.gaps].map(([reason, properties]) => `${where}: ${listed([...properties])} (${reason})`);
  const cost = tally.count - countBefore;
  return {
    resource: group,
    snapshot: { ...r.snapshot, ...read, notChecked },
    reading: r,
    without(withheld) {
      // Another reading must not be what takes the file past its limit.
      if (tally.count + cost > tally.most / 2) return undefined;
      return readOne({ ...scope, withheld, conditions: new Map() }, resources, group, blank);
    },
  };
}

function scopeOf(template: unknown, file: string, { parameters, region, stackName }: TemplateOptions): Scope {
  const values = new Map(parameters);
  for (const [name, value] of values) checkGivenValue(file, name, dig(template, 'Parameters', name), value);
  if (region !== undefined) values.set('AWS::Region', region);
  if (stackName !== undefined) values.set('AWS::StackName', stackName);
  const tally = { file, count: 0, most: MOST_READS };
  return { template, parameters: values, conditions: new Map(), depth: 0, tally };
}

/** One snapshot for each group that the template creates. */
export function readTemplate(parsed: Parsed, file: string, options: TemplateOptions = {}): Checkable {
  const { value: template } = parsed;
  const scope = scopeOf(template, file, options);
  const resources = readResources(scope, file);
  const dialect = options.nestedAssets || isSynthesized(template, resources) ? 'cdk' : 'cloudformation';
  const declared = resources.all.filter(({ kind }) => kind === 'group');
  refuseManyGroups(file, declared);
  const groups = new Map(
    declared
      .filter(({ created }) => created.value !== false)
      .map((group) => {
        const subject = { file, address: group.id, line: parsed.lineOf(group.cell.path) };
        return [group.id, readOne(scope, resources, group, () => emptySnapshot('template', subject, dialect))];
      }),
  );
  const notChecked = unreadParts(parsed, scope, resources, options.nestedAssets);
  const parameters = member(template, 'Parameters');
  const snapshots = [...groups.values()].map(({ snapshot }) => snapshot);
  linkTemplateUsers(snapshots);
  return {
    snapshots,
    notChecked: distinct(notChecked).map((what) => `${file}: ${what}`),
    parameterNames: isObject(parameters) ? Object.keys(parameters) : [],
    stack: { name: options.stackName },
    place(note, now) {
      const group = groups.get(note.subject.address ?? '');
      return group ? placeNote(note, group, parsed, now) : note;
    },
  };
}
