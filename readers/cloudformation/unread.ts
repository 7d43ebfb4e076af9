// The parts of a template that may make or change a group, and that no snapshot holds.
import { groupBy } from '../../core/model/lists.js';
import { member, textOf } from '../json.js';
import { reasonOf } from './cell.js';
import { asKey, type Scope } from './evaluate.js';
import type { Parsed, Path } from './parsed.js';
import { ownerOf, type Resources, TYPES } from './resources.js';

/** Transforms that leave groups as they are written, or that we work out ourselves. */
const HARMLESS_TRANSFORM = /^AWS::(LanguageExtensions|Serverless-|SecretsManager-|CodeDeployBlueGreen)/;
const GROUP_TYPE = /^\W{0,9}AWS:{1,3}Auto-?Scaling:{1,3}Auto-?ScalingGroups?\W{0,9}$/i;
const MOST_MISPLACED = 20;

function macrosOf(template: unknown): string[] {
  return [member(template, 'Transform') ?? []]
    .flat()
    .map((transform) => textOf(transform) ?? textOf(member(transform, 'Name')) ?? 'a transform')
    .filter((name) => !HARMLESS_TRANSFORM.test(name))
    .map((name) => `what the macro ${name} changes`);
}

/** The places of all that looks like a group, wherever it is written. */
function groupPlaces(template: unknown, read: ReadonlySet<unknown>): Path[] {
  const found: Path[] = [];
  const path: (string | number)[] = [];
  function visit(value: unknown): void {
    if (typeof value !== 'object' || value === null || found.length >= MOST_MISPLACED) return;
    const type = textOf(member(value, 'Type') ?? member(value, 'type')) ?? '';
    if (GROUP_TYPE.test(type) && !read.has(value)) found.push([...path]);
    // Metadata is where people keep YAML anchors.
    for (const key of Object.keys(value).filter((name) => name !== 'Metadata')) {
      path.push(Array.isArray(value) ? Number(key) : key);
      visit(member(value, key));
      path.pop();
    }
  }
  visit(template);
  return found;
}

/** A slip in a type's name or in the indent leaves a group out of the resources. */
function misplacedGroups({ value, lineOf }: Parsed, { all }: Resources): string[] {
  const read = new Set(all.filter(({ kind }) => kind === 'group').map(({ cell }) => cell.value));
  return groupPlaces(value, read).map(
    (path) => `the group on line ${lineOf(path)} (it does not become a resource of type ${TYPES.group})`,
  );
}

function otherStacks(scope: Scope, { all }: Resources, assets: readonly string[]): string[] {
  return all
    .filter(({ kind }) => kind === 'stack' || kind === 'stackSet' || kind === 'application')
    .filter(({ properties }) => {
      const url = assets.length > 0 ? asKey(scope, member(properties.value, 'TemplateURL') ?? '') : '';
      return !assets.some((asset) => url.includes(asset));
    })
    .map(({ id, kind }) => `the ${kind === 'stackSet' ? 'stack set' : 'nested stack'} ${id} (check its own template)`);
}

/** Hooks, policies and so on whose group is not known. Any group of the template may be theirs. */
function strays(scope: Scope, { all, find }: Resources): string[] {
  return all.flatMap((resource) => {
    const owner = resource.created.value === false ? undefined : ownerOf(scope, resource);
    const isStray = owner?.gap && !find(owner, 'group');
    return isStray ? [`which group ${resource.id} is for (${reasonOf(owner)})`] : [];
  });
}

/** `assets` are the ids of the nested templates that are read beside this one. */
export function unreadParts(
  parsed: Parsed,
  scope: Scope,
  resources: Resources,
  assets: readonly string[] = [],
): string[] {
  const groups = resources.all.filter(({ kind }) => kind === 'group');
  const skipped = groups.filter(({ created }) => created.value === false);
  const twins = [...groupBy(groups, ({ id }) => id)].filter(([, same]) => same.length > 1);
  return [
    ...macrosOf(parsed.value),
    ...resources.notChecked,
    ...otherStacks(scope, resources, assets),
    ...skipped.map(({ id }) => `${id} (its Condition is false with these parameters)`),
    ...twins.map(([id]) => `all but the last of the groups named ${id} (Fn::ForEach gives them one logical id)`),
    ...misplacedGroups(parsed, resources),
    ...(groups.length > 0 ? strays(scope, resources) : []),
  ];
}
