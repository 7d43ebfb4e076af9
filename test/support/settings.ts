// One group as an account, a plan and a template give it, with one setting put in at its path.
import { keepOnly } from '../../account/reads/fields.js';
import { READS } from '../../account/reads/table.js';
import { levelsOf, PLACES } from '../../core/model/setting-entry.js';
import { fieldOf } from '../../core/model/setting-fields.js';
import * as account from './account.js';
import { lookAt } from './cause-suite.js';
import * as plans from './plan.js';
import { NODE, read, ref, resource } from './templates.js';

export const DEVICE = '/dev/sdf';

export function pathOf({ entry, place }, naming) {
  const levels = levelsOf(entry[place], naming);
  return levels && [...(levelsOf(PLACES[place], naming) ?? []), ...levels];
}

/** The sample as that tool takes it. */
export function written({ entry, value }, tool) {
  if (entry.type !== 'duration') return value;
  return tool === 'terraform' ? `${value / 60}m` : `PT${value / 60}M`;
}

/** What a change at this place names. */
export function holderOf(place) {
  if (place.endsWith('Volume')) return { of: 'Node', device: DEVICE };
  return { of: { template: 'Node', configuration: 'Node', source: 'Node', hook: 'prepare', placement: 'Rack' }[place] };
}

/** The setting's value in a snapshot. */
export function heldIn(snapshot, { setting, place }) {
  const [source] = snapshot.launch.sources;
  const group = snapshot.group.value;
  if (setting === 'instanceTypes') return source.overrideTypes;
  if (setting === 'templateVersion') return source.ref.version;
  if (setting === 'healthCheckType') return group.healthCheckTypes.join(',');
  if (setting === 'suspendedProcesses') return group.suspended.map(({ process }) => process);
  const holders = {
    template: source.settings.value,
    configuration: source.settings.value,
    templateVolume: source.settings.value?.volumes[0],
    configurationVolume: source.settings.value?.volumes[0],
    group,
    distribution: snapshot.launch.mixed,
    refresh: (snapshot.deploy?.refresh ?? snapshot.refreshes.value?.[0])?.preferences,
    rollingUpdate: snapshot.deploy?.rollingUpdate,
    deploy: snapshot.deploy,
    hook: snapshot.hooks.value?.[0],
    placement: snapshot.placementGroups.Rack?.value,
  };
  return holders[place][fieldOf(setting)];
}

const AWS_LISTS = ['BlockDeviceMappings', 'NetworkInterfaces'];
/** Lists that have an object for each item of the setting. */
const ONE_FOR_EACH = ['Overrides', 'override', 'SuspendedProcesses'];

function put(block, [name, ...rest], value, isList) {
  if (value === undefined) return;
  if (rest.length === 0) block[name] = value;
  else if (ONE_FOR_EACH.includes(name)) block[name] = [value].flat().map((item) => ({ [rest[0]]: item }));
  else {
    block[name] ??= isList(name) ? [{}] : {};
    put([block[name]].flat()[0], rest, value, isList);
  }
}

const putAws = (block, path, value) => put(block, path, value, (name) => AWS_LISTS.includes(name));

function launchKind({ place, setting }) {
  if (PLACES[place].owner === 'configuration') return 'configuration';
  return place === 'distribution' || setting === 'instanceTypes' ? 'mixed' : 'template';
}

/** The API and CloudFormation name these alike. */
function awsLaunch(given, template, configuration) {
  return structuredClone(
    {
      template: { LaunchTemplate: template },
      configuration: { LaunchConfigurationName: configuration },
      mixed: { MixedInstancesPolicy: { LaunchTemplate: { LaunchTemplateSpecification: template } } },
    }[launchKind(given)],
  );
}

/** The answers pass through the fields that `--save` keeps, so a setting that they lack shows. */
export async function fromAccount(given, value) {
  const data = { BlockDeviceMappings: [{ DeviceName: DEVICE }] };
  const launch = awsLaunch(given, account.TEMPLATE, 'Node');
  const owners = {
    template: data,
    configuration: data,
    group: account.group({ LaunchTemplate: undefined, PlacementGroup: 'Rack', ...launch }),
    hook: account.hook(),
    placement: { GroupName: 'Rack', State: 'available' },
  };
  const Preferences = {};
  const owner = given.place === 'refresh' ? Preferences : owners[PLACES[given.place].owner];
  putAws(owner, pathOf(given, 'aws'), given.setting === 'subnets' ? value.join(',') : value);
  const answers = {
    AutoScalingGroups: [owners.group],
    LaunchTemplateVersions: [account.template({ SecurityGroupIds: [], ...data })],
    LaunchConfigurations: [{ LaunchConfigurationName: 'Node', ...data }],
    LifecycleHooks: [owners.hook],
    PlacementGroups: [owners.placement],
    InstanceRefreshes: [account.refresh({ Preferences })],
  };
  const saved = Object.entries(answers).map(([key, items]) => [key, keepOnly([READS[key].fields], items)]);
  return (await lookAt(Object.fromEntries(saved))).snapshot;
}

export function fromTemplate(given, value) {
  const data = { BlockDeviceMappings: [{ DeviceName: DEVICE }] };
  const hook = { LifecycleHookName: 'prepare', LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING' };
  const launch = awsLaunch(given, NODE, ref('Node'));
  const group = { PlacementGroup: ref('Rack'), LifecycleHookSpecificationList: [hook], ...launch };
  const owners = { template: data, configuration: data, group, hook, placement: { Strategy: 'cluster' } };
  const policies = {
    CreationPolicy: { ResourceSignal: {} },
    UpdatePolicy: { AutoScalingRollingUpdate: {}, AutoScalingInstanceRefresh: {} },
  };
  const path = pathOf(given, 'cloudformation');
  putAws(path[0] in policies ? policies : owners[PLACES[given.place].owner], path, value);
  const Resources = {
    Node:
      launchKind(given) === 'configuration'
        ? resource('AutoScaling::LaunchConfiguration', data)
        : resource('EC2::LaunchTemplate', { LaunchTemplateData: data }),
    Rack: resource('EC2::PlacementGroup', owners.placement),
    Farm: resource('AutoScaling::AutoScalingGroup', group, policies),
  };
  return read({ Resources }).snapshots[0];
}

/** The code behind planned values: what is unknown comes from a local value. */
export function expressionsOf(value) {
  if (value === plans.UNKNOWN) return plans.refs('local.later');
  if (value[0]?.constructor === Object) return value.map(expressionsOf);
  if (value.constructor !== Object) return plans.constant(value);
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, expressionsOf(inner)]));
}

export function fromPlan(given, value, { template, configuration, image } = {}) {
  const launch = {
    template: { launch_template: [{ name: 'Node' }] },
    configuration: { launch_configuration: 'Node' },
    mixed: {
      mixed_instances_policy: [
        { launch_template: [{ launch_template_specification: [{ launch_template_name: 'Node' }] }] },
      ],
    },
  }[launchKind(given)];
  const hook = { name: 'prepare', lifecycle_transition: 'autoscaling:EC2_INSTANCE_LAUNCHING' };
  const owners = structuredClone({
    template: { name: 'Node', block_device_mappings: [{ device_name: DEVICE }], ...template },
    configuration: { name: 'Node', ebs_block_device: [{ device_name: DEVICE }], ...configuration },
    group: { placement_group: 'Rack', instance_refresh: [{}], initial_lifecycle_hook: [hook], ...launch },
    hook,
    placement: { name: 'Rack', strategy: 'cluster' },
  });
  put(owners[PLACES[given.place].owner], pathOf(given, 'terraform'), value, () => true);
  const resources = Object.entries({
    'aws_launch_template.node': owners.template,
    'aws_launch_configuration.node': owners.configuration,
    'aws_placement_group.rack': owners.placement,
    'aws_autoscaling_group.farm': owners.group,
    ...(image && { 'aws_ami.base': image }),
  });
  const changes = resources.map(([address, values]) => plans.created(address, values));
  const code = resources.map(([address, values]) => ({ address, expressions: expressionsOf(values) }));
  return plans.read(plans.plan(changes, { root: { resources: code } })).snapshots[0];
}
