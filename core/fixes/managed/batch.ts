import { aws } from '../../model/action.js';
import type { Manager } from '../../model/manager.js';
import { unitWords } from '../../text/manager-words.js';
import { ALL_ON_DEMAND, areAll, IN_TEMPLATE, ON_DEMAND, type Owner, type Route, SIZES } from './route.js';
import { COMPUTE_RESOURCES, computeEnvironmentName } from './snippets.js';

const NEW_ENVIRONMENT = 'create a new compute environment, and move the job queues to it';
const UPDATE =
  'Batch then replaces its instances, and by default stops jobs that still run after 30 minutes. ' +
  `With the BEST_FIT strategy Batch refuses the update: ${NEW_ENVIRONMENT}.`;

function describe(manager: Manager): Route['actions'] {
  const options = { 'compute-environments': computeEnvironmentName(manager) };
  return [aws('batch describe-compute-environments', options)];
}

export const batch: Owner = {
  noun: 'the compute environment',
  route({ manager, topics, plan: { changes } }) {
    const unit = unitWords(manager);
    const effects: Route['effects'] = ['replaces-instances'];
    if (areAll(topics, SIZES)) {
      return {
        what: 'Batch sets the size by the jobs that wait.',
        how: `To keep more capacity, raise minvCpus or maxvCpus of ${unit}.`,
      };
    }
    if (areAll(topics, ON_DEMAND)) {
      return {
        what: ALL_ON_DEMAND,
        how: `Create a compute environment of type EC2, and put it before ${unit} in the job queues.`,
      };
    }
    if (topics.every((topic) => topic in COMPUTE_RESOURCES)) {
      return {
        how: `Make this change in ${unit}, and in any code that makes it. ${UPDATE}`,
        actions: changes.length > 0 ? [{ kind: 'update-compute-environment', manager, changes }] : [],
        effects,
      };
    }
    if (!areAll(topics, IN_TEMPLATE)) return undefined;
    const place = areAll(topics, ['imageId']) ? 'ec2Configuration or launch template' : 'own launch template';
    return { how: `Update ${unit} with this change in its ${place}. ${UPDATE}`, actions: describe(manager), effects };
  },
  otherwise: (manager) => ({
    how:
      `Read the status reason of ${unitWords(manager)}, and undo its last update if that brought the fault. ` +
      `If the fault stays, ${NEW_ENVIRONMENT}.`,
    actions: describe(manager),
    effects: ['replaces-group'],
  }),
};
