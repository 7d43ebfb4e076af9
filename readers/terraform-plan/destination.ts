// Which Region and account each group of a plan goes to, as far as the plan shows.
import { distinct, groupBy } from '../../core/model/lists.js';
import { isRegion, placeOfArn, regionOfZone } from '../../core/model/region.js';
import type { Destination } from '../checkable.js';
import { dig, itemsOf, member, textOf } from '../json.js';
import { stepsOf } from './address.js';
import { GROUP_TYPE } from './companions.js';
import { linksOf } from './links.js';
import { entryOf, indexPlan, type Plan, type Resource, type Scope } from './plan.js';
import { referencesOf } from './trace.js';
import { at, text, texts, valuesOf } from './value.js';

interface Provider {
  expressions: unknown;
  /** The module that the provider block is written in. */
  scope: Scope | undefined;
  resources: Resource[];
}

/** What Terraform manages in these services is in the provider's own account. A data source can be another's. */
const OWN_ARN = /^arn:[\w-]+:(autoscaling|ec2|elasticloadbalancing|iam):/;
const OWN_CREDENTIALS = ['assume_role', 'assume_role_with_web_identity', 'access_key'];

function sole(values: (string | undefined)[]): string | undefined {
  const [first, second] = distinct(values);
  return second === undefined ? first : undefined;
}

function attribute(resource: Resource, name: string): string | undefined {
  return text(at(valuesOf(resource), name));
}

function moduleAt(address: string, from: Scope | undefined): Scope | undefined {
  let scope = from;
  while (scope && scope.address !== address) scope = scope.scope;
  return scope;
}

/** The value of a constant, or of a variable that is passed down to it and is not sensitive. */
function resolved(plan: Plan, expression: unknown, scope: Scope | undefined): unknown {
  const [reference, another] = referencesOf(expression);
  if (reference === undefined) return member(expression, 'constant_value');
  const [root, variable, ...path] = stepsOf(reference);
  if (root?.name !== 'var' || !variable || another !== undefined || !scope) return undefined;
  const declared = dig(scope.body, 'variables', variable.name);
  if (member(declared, 'sensitive') === true) return undefined;
  const passed = dig(scope.config, 'expressions', variable.name);
  const inModule = (): unknown => (passed ? resolved(plan, passed, scope.scope) : member(declared, 'default'));
  const value = scope.scope ? inModule() : dig(plan.variables, variable.name, 'value');
  const keys = [variable.key, ...path.flatMap(({ name, key }) => [name, key])];
  return dig(value, ...keys.filter((key) => key !== undefined));
}

function setting(plan: Plan, { expressions, scope }: Provider, name: string): unknown {
  return resolved(plan, member(expressions, name), scope);
}

function arnPlace(resource: Resource): ReturnType<typeof placeOfArn> {
  const arn = resource.managed ? (attribute(resource, 'arn') ?? textOf(member(resource.before, 'arn'))) : undefined;
  return placeOfArn(arn !== undefined && OWN_ARN.test(arn) ? arn : undefined);
}

/** Since version 6 of the provider, a resource can have a Region of its own. */
function setsRegion({ config, unknown }: Resource): boolean {
  return dig(config, 'expressions', 'region') !== undefined || member(unknown, 'region') === true;
}

/** What the provider has made or read already shows where it works. */
function regionSeen(resource: Resource): string | undefined {
  const named = dig(resource.config, 'expressions', 'name') !== undefined;
  if (resource.type === 'aws_region') return named ? undefined : attribute(resource, 'name');
  return arnPlace(resource).region;
}

function providerRegion(plan: Plan, provider: Provider, all: Provider[]): string | undefined {
  const referenceOf = ({ expressions }: Provider): string | undefined => referencesOf(member(expressions, 'region'))[0];
  const reference = referenceOf(provider);
  // OpenTofu repeats a provider with for_each, and the plan does not tell the copies apart.
  if (reference?.startsWith('each.')) return undefined;
  const written = textOf(setting(plan, provider, 'region'));
  if (written !== undefined && reference === undefined) return written;
  const seen = sole(provider.resources.filter((resource) => !setsRegion(resource)).map(regionSeen));
  // A plan drops the functions around a variable, so a second Region may be worked out from the first one's.
  const isShared = all.some(
    (other) => other !== provider && other.scope === provider.scope && referenceOf(other) === reference,
  );
  return seen ?? (isShared ? undefined : written);
}

function providerAccounts(plan: Plan, provider: Provider): string[] | undefined {
  const seen = provider.resources.map((resource) =>
    resource.type === 'aws_caller_identity' ? attribute(resource, 'account_id') : arnPlace(resource).account,
  );
  // Roles are assumed one after another, and the last one counts.
  const role = itemsOf(member(provider.expressions, 'assume_role')).at(-1);
  const roleArn = textOf(resolved(plan, member(role, 'role_arn'), provider.scope));
  const account = sole(seen) ?? placeOfArn(roleArn).account;
  if (account !== undefined) return [account];
  const allowed = [setting(plan, provider, 'allowed_account_ids')].flat().map(String);
  return allowed.length > 0 && allowed.every((id) => /^\d{12}$/.test(id)) ? allowed : undefined;
}

/** The plan's AWS providers, by the key that its resources give. */
function providersOf(plan: Plan, configs: unknown): Map<unknown, Provider> {
  const resources = plan.resources.filter(({ type }) => type.startsWith('aws_'));
  const byKey = groupBy(resources, keyOf);
  return new Map(
    [...byKey].map(([key, own]) => {
      const config = member(configs, String(key));
      const scope = moduleAt(textOf(member(config, 'module_address')) ?? '', own[0].scope);
      return [key, { expressions: member(config, 'expressions'), scope, resources: own }];
    }),
  );
}

function keyOf({ config }: Resource): unknown {
  return member(config, 'provider_config_key');
}

/** Each group's destination, by its address, from the output of `terraform show -json`. */
export function destinationsOf(value: unknown, file: string): Map<string | undefined, Destination> {
  const plan = indexPlan(value, file);
  const groups = linksOf(plan)
    .ofType(GROUP_TYPE)
    .filter(({ managed }) => managed);
  const providers = providersOf(plan, dig(value, 'configuration', 'provider_config'));
  const isOneOfSeveral = distinct(groups.map(keyOf)).length > 1;
  const shown = new Map<Provider, Destination>();
  const ofProvider = (provider: Provider): Destination => ({
    region: providerRegion(plan, provider, [...providers.values()]),
    accounts: providerAccounts(plan, provider),
    profile: textOf(setting(plan, provider, 'profile')),
    hasOwnCredentials: [...OWN_CREDENTIALS, 'profile'].some((name) => member(provider.expressions, name) !== undefined),
  });
  const ofGroup = (group: Resource): Destination => {
    const provider = providers.get(keyOf(group));
    if (!provider) return {};
    const usual = entryOf(shown, provider, () => ofProvider(provider));
    const own = arnPlace(group);
    const regions = [
      attribute(group, 'region'),
      setsRegion(group) ? undefined : (own.region ?? usual.region),
      sole(texts(at(valuesOf(group), 'availability_zones')).map(regionOfZone)),
    ];
    return {
      ...usual,
      region: distinct(regions).find(isRegion),
      accounts: own.account === undefined ? usual.accounts : [own.account],
      isOneOfSeveral: isOneOfSeveral || (groups.length > 1 && setsRegion(group)),
    };
  };
  return new Map(groups.map((group) => [group.address, ofGroup(group)]));
}
