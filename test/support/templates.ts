// Factories for CloudFormation templates.
import { parseTemplate } from '../../readers/cloudformation/parse.js';
import { readTemplate } from '../../readers/cloudformation/read-template.js';
import { IMAGE, SUBNET_A } from './account.js';

export const FARM = 'test/fixtures/render-farm.yaml';
export const ref = (name) => ({ Ref: name });
export const resource = (type, Properties = {}, more = {}) => ({ Type: `AWS::${type}`, Properties, ...more });
export const NODE = { LaunchTemplateId: ref('Node'), Version: { 'Fn::GetAtt': ['Node', 'LatestVersionNumber'] } };

/** A sound template with the group "Farm" and its launch template "Node". */
export const stack = ({ group = {}, data = {}, attributes = {}, resources = {}, ...sections } = {}) => ({
  ...sections,
  Resources: {
    Node: resource('EC2::LaunchTemplate', {
      LaunchTemplateData: { ImageId: IMAGE, InstanceType: 'm5.large', ...data },
    }),
    Farm: resource(
      'AutoScaling::AutoScalingGroup',
      { MinSize: '1', MaxSize: '4', VPCZoneIdentifier: [SUBNET_A], LaunchTemplate: NODE, ...group },
      attributes,
    ),
    ...resources,
  },
});

/** The same in a cluster placement group. */
export const clustered = ({ group, resources, ...rest } = {}) =>
  stack({
    group: { PlacementGroup: ref('Rack'), ...group },
    resources: { Rack: resource('EC2::PlacementGroup', { Strategy: 'cluster' }), ...resources },
    ...rest,
  });

export const refreshing = (Preferences) => ({
  UpdatePolicy: { AutoScalingInstanceRefresh: { Strategy: 'Rolling', Preferences } },
});

export const textOf = (template) => (typeof template === 'string' ? template : JSON.stringify(template, null, 2));

export const read = (template, options) =>
  readTemplate(parseTemplate({ name: 'farm.yaml', text: textOf(template) }), 'farm.yaml', options);
