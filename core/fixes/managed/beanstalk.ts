import { type Action, aws } from '../../model/action.js';
import type { Change } from '../../model/change.js';
import { distinct } from '../../model/lists.js';
import type { Manager } from '../../model/manager.js';
import { groupOf } from '../../model/snapshot.js';
import { unitWords } from '../../text/manager-words.js';
import { listed } from '../../text/words.js';
import { areAll, IN_TEMPLATE, type Owner, type Request, SIZES, type Topic } from './route.js';

const INSTANCES = 'aws:ec2:instances';
const LAUNCH = 'aws:autoscaling:launchconfiguration';
const SIZE = 'aws:autoscaling:asg';

const OPTIONS: Partial<Record<Topic, [namespace: string, name: string]>> = {
  instanceType: [INSTANCES, 'InstanceTypes'],
  instanceTypes: [INSTANCES, 'InstanceTypes'],
  spotMaxPrice: [INSTANCES, 'SpotMaxPrice'],
  spotAllocationStrategy: [INSTANCES, 'SpotAllocationStrategy'],
  onDemandBase: [INSTANCES, 'SpotFleetOnDemandBase'],
  onDemandPercentage: [INSTANCES, 'SpotFleetOnDemandAboveBasePercentage'],
  imageId: [LAUNCH, 'ImageId'],
  keyName: [LAUNCH, 'EC2KeyName'],
  instanceProfile: [LAUNCH, 'IamInstanceProfile'],
  securityGroups: [LAUNCH, 'SecurityGroups'],
  httpTokens: [LAUNCH, 'DisableIMDSv1'],
  volumeSize: [LAUNCH, 'RootVolumeSize'],
  subnets: ['aws:ec2:vpc', 'Subnets'],
  availabilityZones: [SIZE, 'Custom Availability Zones'],
  minSize: [SIZE, 'MinSize'],
  maxSize: [SIZE, 'MaxSize'],
};

/** Beanstalk's names for the root volume, on Linux and on Windows. */
const ROOT_DEVICES = ['/dev/xvda', '/dev/sda1'];

function environmentOption({ name }: Manager): { 'environment-name': string } {
  return { 'environment-name': name ?? 'ENVIRONMENT' };
}

function optionOf({ setting, to }: Change): { Namespace?: string; OptionName?: string; Value?: string } {
  const [Namespace, OptionName] = OPTIONS[setting] ?? [];
  if (to === null) return { Namespace, OptionName };
  return { Namespace, OptionName, Value: setting === 'httpTokens' ? String(to === 'required') : [to].flat().join(',') };
}

/** An option is replaced whole. Pasted text does not show it, and a group's security groups include Beanstalk's own. */
function update({ manager, plan: { changes, base } }: Request): Action[] {
  if (changes.length === 0 || !groupOf(base) || changes.some(({ setting }) => setting === 'securityGroups')) return [];
  const options = (some: Change[]): object[] | undefined => (some.length > 0 ? some.map(optionOf) : undefined);
  return [
    aws('elasticbeanstalk update-environment', {
      ...environmentOption(manager),
      'option-settings': options(changes.filter(({ to }) => to !== null)),
      'options-to-remove': options(changes.filter(({ to }) => to === null)),
    }),
  ];
}

export const beanstalk: Owner = {
  noun: 'the environment',
  route(request) {
    const { manager, topics, plan } = request;
    const unit = unitWords(manager);
    const options = topics.map((topic) => OPTIONS[topic]);
    const ofRoot = plan.changes.every(({ device }) => device === undefined || ROOT_DEVICES.includes(device));
    const replaces = 'Beanstalk can then replace every instance, all at once unless rolling updates are on.';
    if (ofRoot && options.every((option) => option !== undefined)) {
      const names = listed(distinct(options.map(([namespace, name]) => `${name} (${namespace})`)));
      const how = `Change the option ${names} of ${unit}, and of any code that makes it.`;
      const actions = update(request);
      if (areAll(topics, SIZES)) return { how, actions };
      return { how: `${how} ${replaces}`, actions, effects: ['replaces-instances'] };
    }
    if (!areAll(topics, IN_TEMPLATE, ['gracePeriod', 'healthCheckType', 'instanceWarmup', 'hookHeartbeat'])) {
      return undefined;
    }
    const how = `Make this change in the options of ${unit}, or in the .ebextensions of its application.`;
    return { how: `${how} ${replaces}`, effects: ['replaces-instances'] };
  },
  otherwise: (manager) => ({
    how:
      `Read the events of ${unitWords(manager)}, and undo its last update if that brought the fault. ` +
      'If the fault stays, clone the environment and swap the two URLs. A clone does not get the data of its database.',
    actions: [aws('elasticbeanstalk describe-events', { ...environmentOption(manager), 'max-items': 20 })],
    effects: ['replaces-group'],
  }),
};
