// Answers the SDK's read calls from an embedded account, in each service's own wire format.
import type { Account } from '../../account/account.js';

/** A request's fields. The XML services number the members of a list: "Filter.1.Value.2". */
export type Fields = Record<string, string>;
/** Text is XML, and an object is JSON. */
export type Answer = (fields: Fields) => Promise<string | object>;

function xmlOf(value: unknown, member: string, tagOf: (name: string) => string): string {
  const element = (tag: string, inner: unknown): string => `<${tag}>${xmlOf(inner, member, tagOf)}</${tag}>`;
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map((item) => element(member, item)).join('');
  if (typeof value !== 'object' || !value) return String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return Object.entries(value)
    .map(([name, inner]) => (inner === undefined ? '' : element(tagOf(name), inner)))
    .join('');
}

export function queryXml(action: string, result: object): string {
  return xmlOf({ [`${action}Response`]: { [`${action}Result`]: result } }, 'member', (name) => name);
}

/** EC2's tags are the SDK's names with a small first letter, apart from those in `tags`. */
function ec2Xml(result: object, tags: Fields = {}): string {
  return xmlOf({ result }, 'item', (name) => tags[name] ?? name.charAt(0).toLowerCase() + name.slice(1));
}

function paged<T>(all: T[], token: string | undefined, size: string | undefined): { page: T[]; NextToken?: string } {
  const start = Number(token ?? 0);
  const end = start + Number(size ?? all.length);
  return { page: all.slice(start, end), NextToken: end < all.length ? String(end) : undefined };
}

function filtered(fields: Fields, prefix = 'Filter.1.Value.'): string[] {
  return Object.entries(fields).flatMap(([name, value]) => (name.startsWith(prefix) ? [value] : []));
}

export function wireReads(account: Account): Record<string, Answer> {
  return {
    async DescribeAutoScalingGroups({ 'AutoScalingGroupNames.member.1': group, ...fields }) {
      const { page, NextToken } = paged(
        await account.AutoScalingGroups({ group }),
        fields.NextToken,
        fields.MaxRecords,
      );
      return queryXml('DescribeAutoScalingGroups', { AutoScalingGroups: page, NextToken });
    },
    DescribeScalingActivities: async ({ AutoScalingGroupName: group = '', MaxRecords }) =>
      queryXml('DescribeScalingActivities', {
        Activities: await account.Activities({ group, most: Number(MaxRecords) }),
      }),
    DescribeInstanceRefreshes: async ({ AutoScalingGroupName: group = '' }) =>
      queryXml('DescribeInstanceRefreshes', { InstanceRefreshes: await account.InstanceRefreshes({ group }) }),
    DescribeLifecycleHooks: async ({ AutoScalingGroupName: group = '' }) =>
      queryXml('DescribeLifecycleHooks', { LifecycleHooks: await account.LifecycleHooks({ group }) }),

    DescribeLaunchTemplateVersions: async ({ LaunchTemplateId: id, 'LaunchTemplateVersion.1': version = '' }) =>
      ec2Xml(
        { launchTemplateVersionSet: await account.LaunchTemplateVersions({ id, version }) },
        { SecurityGroupIds: 'securityGroupIdSet', BlockDeviceMappings: 'blockDeviceMappingSet' },
      ),
    DescribeImages: async ({ 'ImageId.1': id = '' }) =>
      ec2Xml(
        { imagesSet: await account.Images({ id }) },
        { State: 'imageState', BlockDeviceMappings: 'blockDeviceMapping' },
      ),
    DescribeInstanceTypes: async (fields) =>
      ec2Xml({ instanceTypeSet: await account.InstanceTypes({ ids: filtered(fields, 'InstanceType.') }) }),
    async DescribeInstanceTypeOfferings(fields) {
      const values = filtered(fields);
      const query = fields['Filter.1.Name'] === 'location' ? { zone: values.join() } : { types: values };
      const { page, NextToken } = paged(
        await account.InstanceTypeOfferings(query),
        fields.NextToken,
        fields.MaxResults,
      );
      return ec2Xml({ instanceTypeOfferingSet: page, NextToken });
    },
    async DescribeSubnets(fields) {
      const ids = filtered(fields);
      return ec2Xml({
        subnetSet: await account.Subnets(fields['Filter.1.Name'] === 'vpc-id' ? { vpc: ids.join() } : { ids }),
      });
    },
    DescribeSecurityGroups: async (fields) =>
      ec2Xml({ securityGroupInfo: await account.SecurityGroups({ ids: filtered(fields) }) }),
    DescribePlacementGroups: async () => ec2Xml({ placementGroupSet: await account.PlacementGroups({}) }),
    DescribeSnapshots: async (fields) => ec2Xml({ snapshotSet: await account.Snapshots({ ids: filtered(fields) }) }),
    GetEbsEncryptionByDefault: async () =>
      ec2Xml({ ebsEncryptionByDefault: (await account.EbsEncryptionByDefault({}))[0] }),
    GetEbsDefaultKmsKeyId: async () => ec2Xml({ kmsKeyId: (await account.KmsKeyId({}))[0] }),

    // The types of the benchmark have no price, so this adds the round trip and nothing more.
    GetProducts: async () => ({ PriceList: [] }),
    DescribeVpcs: async () => ec2Xml({ vpcSet: [] }),

    DescribeKey: async ({ KeyId: id = '' }) => ({ KeyMetadata: (await account.KeyMetadata({ id }))[0] }),
    GetKeyPolicy: async ({ KeyId: id = '' }) => ({ ...(await account.Policy({ id }))[0] }),
    ListGrants: async ({ KeyId: id = '', GranteePrincipal: grantee = '' }) => ({
      Grants: await account.Grants({ id, grantee }),
    }),
  };
}
