import pMap from 'p-map';
import type { Item } from '../../account/account.js';
import { addLiveFacts } from '../../account/add-live-facts.js';
import { toGroup } from '../../account/gather/group.js';
import type { Live } from '../../api/check.js';
import type { Group } from '../../core/model/group.js';
import { groupBy } from '../../core/model/lists.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { TAGS, tagValue } from '../../core/model/tags.js';
import type { Checkable } from '../../readers/checkable.js';
import type { Io } from '../io.js';
import { type AccountOptions, openAccount, readGroups } from '../open-account.js';

const GROUPS_AT_ONCE = 4;

/** Finds the running group that a snapshot is the code of: by its name, or by the tags that CloudFormation gives it. */
function groupFinder(items: Item<'AutoScalingGroups'>[]): (snapshot: Snapshot, stack?: string) => Group | undefined {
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

export async function openLive(options: AccountOptions, io: Io): Promise<Live> {
  const opened = await openAccount(options, io);
  const { account, region, now } = opened;
  return {
    region,
    now,
    async addFacts(files) {
      const findGroup = groupFinder(await readGroups(opened));
      const add = async (file: Checkable): Promise<Checkable> => {
        const { name: stack, region: own = region } = file.stack ?? {};
        const skip =
          (why: string) =>
          ({ subject }: Snapshot) =>
            `${subject.file} ${subject.address}: ${why}`;
        if (region !== undefined && own !== region) {
          const skipped = file.snapshots.map(
            skip(`the account's facts (its stack is in ${own}; pass that as --region)`),
          );
          return { ...file, notChecked: [...file.notChecked, ...skipped] };
        }
        const snapshots = await pMap(
          file.snapshots,
          (snapshot) =>
            addLiveFacts(
              account,
              { ...snapshot, subject: { ...snapshot.subject, region } },
              findGroup(snapshot, stack),
              now(),
            ),
          { concurrency: GROUPS_AT_ONCE },
        );
        const nameless = snapshots.filter((one) => one.origin === 'template' && stack === undefined && !findGroup(one));
        const unmatched = nameless.map(skip("today's capacity (pass --stack-name to find the running group)"));
        return { ...file, snapshots, notChecked: [...file.notChecked, ...unmatched] };
      };
      return pMap(files, add, { concurrency: 1 });
    },
  };
}
