import { type Action, type ActionOf, aws } from '../../model/action.js';
import type { Manager } from '../../model/manager.js';
import { unitWords } from '../../text/manager-words.js';
import type { FixPlan } from '../plan.js';
import { isAmong } from '../together.js';
import {
  ALL_ON_DEMAND,
  areAll,
  IN_TEMPLATE,
  ON_DEMAND,
  type Owner,
  type Request,
  type Route,
  SIZES,
  sizeIn,
  type Topic,
  TYPES,
} from './route.js';
import { nodeGroupOptions } from './snippets.js';

const IMMUTABLE: Topic[] = [...TYPES, ...ON_DEMAND, 'subnets'];

const THEN_DELETE = 'When its nodes are Ready, drain and delete the old one. That replaces every node.';

function describe(manager: Manager, query?: string): Action {
  return aws('eks describe-nodegroup', { ...nodeGroupOptions(manager), query });
}

function newNodeGroup({ manager, topics, plan }: Request): Route {
  // The fixes of the notes above go into the same copy.
  const changes = [...plan.earlier, ...plan.changes].filter(({ setting }) => IMMUTABLE.includes(setting));
  const ofType = topics.some((topic) => TYPES.includes(topic))
    ? ' If your own launch template names the type, the copy needs a version of it that names none.'
    : '';
  return {
    what: areAll(topics, ON_DEMAND) ? ALL_ON_DEMAND : undefined,
    how: `EKS cannot change this in ${unitWords(manager)}, so create a new node group. ${THEN_DELETE}${ofType}`,
    actions: plan.changes.length > 0 ? [{ kind: 'copy-node-group', manager, changes }] : [],
    effects: ['replaces-group'],
  };
}

function copyIn({ actions }: FixPlan): ActionOf<'copy-node-group'> | undefined {
  return actions.find((action) => action.kind === 'copy-node-group');
}

const REPLACES_COPY =
  'This copy also has the changes of the new node group in a note above, so you need only this one. ' +
  'If you created that one, delete it too when this one is Ready. If the old one is gone, copy that one instead.';

const IN_COPY = 'If you created a new node group for a note above, use that one here.';

/** The fix, once the first fixes of the notes `above` may have created node groups. A name can be used only once. */
export function afterNewNodeGroups(plan: FixPlan, above: readonly FixPlan[]): FixPlan {
  const copies = above.map(copyIn).filter((copy) => copy !== undefined);
  const [last, own] = [copies.at(-1), copyIn(plan)];
  if (!last || !plan.managerEffects) return plan;
  const hasItsChanges = own && last.changes.every((change) => isAmong(change, own.changes));
  return {
    ...plan,
    summary: `${plan.summary} ${hasItsChanges ? REPLACES_COPY : IN_COPY}`,
    actions: plan.actions.map((action) => (action === own ? { ...own, number: 2 + copies.length } : action)),
  };
}

/** The group launches EKS's copy of the user's template, so the user's own is never seen. */
function newTemplateVersion({ manager }: Request): Route {
  return {
    how:
      `If ${unitWords(manager)} has a launch template of your own, make this change in a new version of that, ` +
      'and run aws eks update-nodegroup-version with it. That replaces every node. ' +
      'If it has none, create a new node group. The describe-nodegroup command shows its template.',
    actions: [describe(manager, 'nodegroup.launchTemplate')],
    effects: ['replaces-instances'],
  };
}

function resize({ manager, plan: { changes } }: Request): Route | undefined {
  const sizes = {
    minSize: sizeIn(changes, 'minSize'),
    maxSize: sizeIn(changes, 'maxSize'),
    desiredSize: sizeIn(changes, 'desiredCapacity'),
  };
  if (Object.values(sizes).every((size) => size === undefined)) return undefined;
  return {
    how: `Set the size in ${unitWords(manager)}, and in any code that makes it.`,
    actions: [aws('eks update-nodegroup-config', { ...nodeGroupOptions(manager), 'scaling-config': sizes })],
  };
}

export const eks: Owner = {
  noun: 'the node group',
  route(request) {
    const { topics, manager } = request;
    if (areAll(topics, SIZES)) return resize(request);
    if (areAll(topics, IMMUTABLE)) return newNodeGroup(request);
    if (areAll(topics, IN_TEMPLATE)) return newTemplateVersion(request);
    if (!areAll(topics, ['instanceProfile'])) return undefined;
    return {
      what: 'Use a node role that exists. EKS makes the instance profile from it.',
      how: `EKS cannot change the role of ${unitWords(manager)}, so create a new node group. ${THEN_DELETE}`,
      effects: ['replaces-group'],
    };
  },
  otherwise: (manager) => ({
    how:
      `Read the health issues of ${unitWords(manager)}, and undo its last update if that brought the fault. ` +
      `If the fault stays, create a new node group. ${THEN_DELETE}`,
    actions: [describe(manager, 'nodegroup.health')],
    effects: ['replaces-group'],
  }),
};
