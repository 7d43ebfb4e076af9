// A manager's own lists were never read. So these commands read them first, and change only the items in question.
import { diff, literal, placeWords, toText } from '../../dialects/edit.js';
import type { ActionOf } from '../../model/action.js';
import type { Change, Setting } from '../../model/change.js';
import type { Manager } from '../../model/manager.js';
import type { Snapshot } from '../../model/snapshot.js';
import { awsCommand, hclString, jsonString, shellWord } from '../../text/quote.js';

export const COMPUTE_RESOURCES: Partial<Record<Setting, string>> = {
  instanceType: 'instanceTypes',
  instanceTypes: 'instanceTypes',
  subnets: 'subnets',
  securityGroups: 'securityGroupIds',
  keyName: 'ec2KeyPair',
  instanceProfile: 'instanceRole',
  placementGroup: 'placementGroup',
};

const LISTS: Setting[] = ['instanceType', 'instanceTypes', 'subnets', 'securityGroups'];

/** Of a node group. */
const LONGEST_NAME = 63;

/** What CreateNodegroup takes from DescribeNodegroup as it is. */
const COPIED =
  'clusterName, scalingConfig, subnets, instanceTypes, capacityType, amiType, version, diskSize, remoteAccess, ' +
  'nodeRole, labels, taints, tags, launchTemplate, updateConfig, nodeRepairConfig';

/** EKS describes more than it accepts: a template's id and name, a custom image's type, and AWS's own tags. */
const ACCEPTED = [
  'del(.launchTemplate.name)',
  'if .amiType == "CUSTOM" then del(.amiType, .version) else . end',
  '.tags |= (. // {} | with_entries(select(.key | startswith("aws:") | not)))',
  'with_entries(select(.value | . != null and . != {}))',
];

function itemsOf(value: Change['to']): unknown[] {
  return value === null ? [] : [value].flat();
}

/** A jq expression for the field's list after the change. */
function editedList(field: string, { from, to }: Change): string {
  const [before, after] = [itemsOf(from), itemsOf(to)];
  const added = after.filter((item) => !before.includes(item));
  const removed = before.filter((item) => !after.includes(item));
  return `(.${field} // ${literal(before)}) - ${literal([...removed, ...added])}${added.length > 0 ? ` + ${literal(added)}` : ''}`;
}

function readEditWrite(read: string, program: readonly string[], write: string): string[] {
  return [`old=$(${read}) &&`, `new=$(jq ${shellWord(program.join(' | '))} <<<"$old") &&`, `${write} "$new"`];
}

export function nodeGroupOptions({ cluster, name }: Manager): Record<string, string> {
  return { 'cluster-name': cluster ?? 'CLUSTER', 'nodegroup-name': name ?? 'NODE_GROUP' };
}

export function computeEnvironmentName({ name }: Manager): string {
  return name ?? 'COMPUTE_ENVIRONMENT';
}

function nodeGroupDiff(change: Change): string[] {
  if (!LISTS.includes(change.setting)) return ['- capacity_type = "SPOT"', '+ capacity_type = "ON_DEMAND"'];
  const name = change.setting === 'subnets' ? 'subnet_ids' : 'instance_types';
  const write = (value: Change['to']): string[] => [`${name} = ${literal(itemsOf(value), hclString)}`];
  return toText(diff<Change['to']>(change, write, name));
}

function nodeGroupStep(change: Change): string {
  if (!LISTS.includes(change.setting)) return '.capacityType = "ON_DEMAND"';
  const field = change.setting === 'subnets' ? 'subnets' : 'instanceTypes';
  return `.${field} = ${editedList(field, change)}`;
}

export function copyNodeGroup(
  { manager, changes, number = 2 }: ActionOf<'copy-node-group'>,
  snapshot: Snapshot,
): string[] {
  const { subject, dialect } = snapshot;
  if (dialect === 'terraform') {
    const place = placeWords('aws_eks_node_group', manager.name).replace('In the', 'In a copy of the');
    return [`# ${place}, with a new name:`, ...new Set(changes.flatMap(nodeGroupDiff))];
  }
  const suffix = `-${number}`;
  const name = `.nodegroupName[:${LONGEST_NAME - suffix.length}] + "${suffix}"`;
  const answer = { query: 'nodegroup', output: 'json' };
  return readEditWrite(
    awsCommand(subject, 'eks describe-nodegroup', { ...nodeGroupOptions(manager), ...answer }),
    [`{nodegroupName: (${name}), ${COPIED}}`, ...changes.map(nodeGroupStep), ...ACCEPTED],
    `${awsCommand(subject, 'eks create-nodegroup')} --cli-input-json`,
  );
}

export function updateComputeEnvironment(
  { manager, changes }: ActionOf<'update-compute-environment'>,
  { subject }: Snapshot,
): string[] {
  const name = computeEnvironmentName(manager);
  const fields = changes.map((change) => {
    const field = COMPUTE_RESOURCES[change.setting] ?? '';
    // An empty string removes a setting.
    const value = LISTS.includes(change.setting) ? editedList(field, change) : jsonString(String(change.to ?? ''));
    return `${field}: (${value})`;
  });
  return readEditWrite(
    awsCommand(subject, 'batch describe-compute-environments', {
      'compute-environments': name,
      query: 'computeEnvironments[0].computeResources',
      output: 'json',
    }),
    [`{${fields.join(', ')}}`],
    `${awsCommand(subject, 'batch update-compute-environment', { 'compute-environment': name })} --compute-resources`,
  );
}
