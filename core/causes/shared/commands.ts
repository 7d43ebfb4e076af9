import { type Action, aws } from '../../model/action.js';

export function consoleCommand(instanceId = 'INSTANCE_ID'): Action {
  return aws('ec2 get-console-output', { 'instance-id': instanceId, output: 'text' });
}
