import {
  type AutoScalingClient,
  DescribeLifecycleHooksCommand,
  PutLifecycleHookCommand,
  UpdateAutoScalingGroupCommand,
} from '@aws-sdk/client-auto-scaling';
import { PutParameterCommand, SSMClient } from '@aws-sdk/client-ssm';
import { lazily, RETRIES } from '../client-config.js';
import type { Tuner } from '../tuner.js';

export function waitWrites(client: () => AutoScalingClient): Omit<Tuner, 'putParameter'> {
  return {
    async setGracePeriod(AutoScalingGroupName, HealthCheckGracePeriod) {
      await client().send(new UpdateAutoScalingGroupCommand({ AutoScalingGroupName, HealthCheckGracePeriod }));
    },

    async setHeartbeat(AutoScalingGroupName, LifecycleHookName, HeartbeatTimeout) {
      const { LifecycleHooks = [] } = await client().send(
        new DescribeLifecycleHooksCommand({ AutoScalingGroupName, LifecycleHookNames: [LifecycleHookName] }),
      );
      const hook = LifecycleHooks.find((one) => one.LifecycleHookName === LifecycleHookName);
      // PutLifecycleHook would create a hook that has just been deleted.
      if (!hook) throw new Error('The lifecycle hook no longer exists.');
      // AWS does not promise to keep these three when they are left out. It does keep the target and its role, and
      // naming those would need iam:PassRole and send a test message.
      const { LifecycleTransition, DefaultResult, NotificationMetadata } = hook;
      const kept = { LifecycleTransition, DefaultResult, NotificationMetadata: NotificationMetadata || undefined };
      await client().send(
        new PutLifecycleHookCommand({ AutoScalingGroupName, LifecycleHookName, HeartbeatTimeout, ...kept }),
      );
    },
  };
}

export function parameterWrites(): Pick<Tuner, 'putParameter'> {
  const client = lazily(() => new SSMClient(RETRIES));
  return {
    async putParameter(Name, Value) {
      await client().send(new PutParameterCommand({ Name, Value, Type: 'String', Overwrite: true }));
    },
  };
}
