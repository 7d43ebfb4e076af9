import type { Item } from '../../account/account.js';
import { toGroup } from '../../account/gather/group.js';
import type { Group } from '../../core/model/group.js';
import { groupBy } from '../../core/model/lists.js';
import { placeOfArn } from '../../core/model/region.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { TAGS, tagValue } from '../../core/model/tags.js';
import type { Instant } from '../../core/model/time.js';
import type { Io } from '../io.js';
import {
  type AccountOptions,
  type OpenedAccount,
  openAccount,
  openRegions,
  problemOf,
  readGroups,
} from '../open-account.js';

/** One Region of the account, live or saved, with its running groups. */
export interface Site {
  opened: OpenedAccount;
  region?: string;
  /** The account's id. */
  id?: string;
  /** Why a live account's id is not known. */
  unidentified?: string;
  findGroup(snapshot: Snapshot, stack?: string): Group | undefined;
}

export interface Sites {
  /** The Region for a file that shows none. */
  region: string | undefined;
  now(): Instant;
  /** Saved answers have one site, whatever is asked for. */
  siteIn(region: string | undefined): Promise<Site>;
  /** The live accounts and Regions that were read. */
  read: { account?: string; region?: string }[];
  refuseForeignReplies?(): void;
}

const ASK_IDENTITY = { service: 'STS', action: 'sts:GetCallerIdentity', reads: "the account's id" };

/** Finds the running group that a snapshot is the code of: by its name, or by the tags that CloudFormation gives it. */
function groupFinder(items: Item<'AutoScalingGroups'>[]): Site['findGroup'] {
  const groups = items.map(toGroup);
  const byName = groupBy(groups, ({ name }) => name);
  const byStack = groupBy(groups, ({ tags }) => `${tagValue(tags, TAGS.stack)} ${tagValue(tags, TAGS.logicalId)}`);
  return ({ subject: { group = '', address } }, stack) => {
    const tagged = stack === undefined ? undefined : byStack.get(`${stack} ${address}`);
    // A group with no name of its own goes by its address, which another group may happen to be called.
    const [found, rival] = tagged ?? (group === address ? undefined : byName.get(group)) ?? [];
    return rival ? undefined : found;
  };
}

async function readSite(opened: OpenedAccount): Promise<Site> {
  const groups = await readGroups(opened);
  const { account, region } = placeOfArn(groups[0]?.AutoScalingGroupARN);
  const site = { opened, region: opened.region ?? region, findGroup: groupFinder(groups) };
  try {
    return { ...site, id: (await opened.accountId?.()) ?? account };
  } catch (error) {
    // A private network may have no route to STS.
    return account ? { ...site, id: account } : { ...site, unidentified: problemOf(error, ASK_IDENTITY, opened) };
  }
}

export async function openSites(options: AccountOptions, io: Io): Promise<Sites> {
  if (options.from !== undefined) {
    const site = await readSite(await openAccount(options, io));
    return { region: site.region, now: site.opened.now, siteIn: async () => site, read: [] };
  }
  const regions = await openRegions(options, io);
  const sites = new Map<string | undefined, Site>();
  const read: Sites['read'] = [];
  return {
    region: regions.region,
    now: Date.now,
    read,
    refuseForeignReplies() {
      for (const { opened } of sites.values()) opened.refuseForeignReplies?.();
    },
    async siteIn(region = regions.region) {
      const known = sites.get(region);
      if (known) return known;
      const site = await readSite(regions.open(region));
      sites.set(region, site);
      read.push({ account: site.id, region });
      return site;
    },
  };
}
