import type { ManagedBy, Manager } from '../model/manager.js';
import { quoted } from './words.js';

/** The manager's name, its word for what makes the group, and what an edit by anyone else does. */
const WORDS: Record<ManagedBy, { title: string; unit?: string; outsideEdit: string }> = {
  batch: {
    title: 'AWS Batch',
    unit: 'compute environment',
    outsideEdit: 'A direct edit can make the compute environment INVALID.',
  },
  eksctl: { title: 'eksctl', unit: 'node group', outsideEdit: 'Only its size can change, and only through eksctl.' },
  eks: { title: 'EKS', unit: 'node group', outsideEdit: 'A direct edit can degrade the node group.' },
  kops: { title: 'kOps', unit: 'instance group', outsideEdit: 'The next cluster update can undo a direct edit.' },
  'cluster-api': { title: 'Cluster API', unit: 'AWSMachinePool', outsideEdit: 'It reverts a direct edit in minutes.' },
  beanstalk: {
    title: 'Elastic Beanstalk',
    unit: 'environment',
    outsideEdit: 'A direct edit can leave the environment invalid.',
  },
  codedeploy: {
    title: 'CodeDeploy',
    outsideEdit: 'It is a copy that no code describes. The next deployment copies it again, with your edits.',
  },
  spinnaker: { title: 'Spinnaker', unit: 'application', outsideEdit: 'The next deploy can undo a direct edit.' },
  operator: { title: 'Another AWS service', outsideEdit: 'AWS denies every change by anyone else.' },
};

export function managerTitle({ id, name }: Manager): string {
  return id === 'operator' && name ? `The service ${name}` : WORDS[id].title;
}

/** 'node group "general" of cluster "prod"', or as much of it as is known. */
export function unitWords({ id, name, cluster }: Manager): string {
  const { unit } = WORDS[id];
  return `${name ? `${unit} ${quoted(name)}` : `the ${unit}`}${cluster ? ` of cluster ${quoted(cluster)}` : ''}`;
}

export function managedSentences(manager: Manager): string {
  const { unit, outsideEdit } = WORDS[manager.id];
  const isNamed = unit && (manager.name || manager.cluster);
  return `${managerTitle(manager)} manages this group${isNamed ? `, for ${unitWords(manager)}` : ''}. ${outsideEdit}`;
}

export function whyNotTuned(manager: Manager): string {
  return `${managerTitle(manager)} manages this group, so its waits are not tuned`;
}
