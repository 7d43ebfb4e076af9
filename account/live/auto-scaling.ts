import {
  AutoScalingClient,
  DescribeLifecycleHooksCommand,
  paginateDescribeAutoScalingGroups,
  paginateDescribeInstanceRefreshes,
  paginateDescribeLaunchConfigurations,
  paginateDescribePolicies,
  paginateDescribeScalingActivities,
  paginateDescribeScheduledActions,
} from '@aws-sdk/client-auto-scaling';
import type { Account } from '../account.js';
import { type Connection, lazily, RETRIES } from '../client-config.js';
import type { AUTO_SCALING_READS } from '../reads/auto-scaling.js';
import { collect } from './paging.js';

// The reads come in three sets, so that a Lambda's bundle holds only the calls that its role allows.

type GroupKey = 'AutoScalingGroups' | 'InstanceRefreshes';
type DetailKey = Exclude<keyof typeof AUTO_SCALING_READS, GroupKey | 'LifecycleHooks'>;
type Client = () => AutoScalingClient;

const RECENT_REFRESHES = 10;

export function autoScalingClient(connection: Connection): Client {
  return lazily(() => new AutoScalingClient({ ...RETRIES, ...connection }));
}

function paged(client: Client, pageSize = 100): { client: AutoScalingClient; pageSize: number } {
  return { client: client(), pageSize };
}

export function groupReads(client: Client): Pick<Account, GroupKey> {
  return {
    AutoScalingGroups: ({ group }) =>
      collect(
        paginateDescribeAutoScalingGroups(paged(client), {
          AutoScalingGroupNames: group === undefined ? undefined : [group],
        }),
        (page) => page.AutoScalingGroups,
      ),
    InstanceRefreshes: ({ group }) =>
      collect(
        paginateDescribeInstanceRefreshes(paged(client, RECENT_REFRESHES), { AutoScalingGroupName: group }),
        (page) => page.InstanceRefreshes,
        RECENT_REFRESHES,
      ),
  };
}

export function hookReads(client: Client): Pick<Account, 'LifecycleHooks'> {
  return {
    LifecycleHooks: async ({ group }) => {
      const { LifecycleHooks = [] } = await client().send(
        new DescribeLifecycleHooksCommand({ AutoScalingGroupName: group }),
      );
      // A hook's metadata is the user's own, and often holds a token.
      return LifecycleHooks.map((hook) => ({ ...hook, NotificationMetadata: undefined }));
    },
  };
}

export function detailReads(client: Client): Pick<Account, DetailKey> {
  return {
    Activities: ({ group, most }) =>
      collect(
        paginateDescribeScalingActivities(paged(client), { AutoScalingGroupName: group, IncludeDeletedGroups: true }),
        (page) => page.Activities,
        most,
      ),
    TemplateUsers: () =>
      collect(
        paginateDescribeAutoScalingGroups(paged(client), { IncludeInstances: false }),
        (page) => page.AutoScalingGroups,
      ),
    ScalingPolicies: ({ group }) =>
      collect(
        paginateDescribePolicies(paged(client, 50), { AutoScalingGroupName: group }),
        (page) => page.ScalingPolicies,
      ),
    ScheduledUpdateGroupActions: ({ group }) =>
      collect(
        paginateDescribeScheduledActions(paged(client), { AutoScalingGroupName: group }),
        (page) => page.ScheduledUpdateGroupActions,
      ),
    LaunchConfigurations: ({ id }) =>
      collect(paginateDescribeLaunchConfigurations(paged(client), { LaunchConfigurationNames: [id] }), (page) =>
        page.LaunchConfigurations?.map((configuration) => ({ ...configuration, UserData: undefined })),
      ),
  };
}
