// What a fix must know of a group's launch templates, beyond the versions in use.

import { ifKnown, known, mapFact } from '../../core/model/fact.js';
import type { Source } from '../../core/model/launch.js';
import { isSameTemplate } from '../../core/model/launch.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import { readLaunchSettings, templatesOf } from './launch.js';
import type { Reader } from './reader.js';
import { readReferences } from './references.js';

function templateSources({ launch }: Snapshot): Source[] {
  return launch.sources.filter(({ ref }) => ref.kind === 'template');
}

export async function readTemplateUsers(reader: Reader, snapshot: Snapshot): Promise<Partial<Snapshot>> {
  if (templateSources(snapshot).length === 0) return {};
  const groups = await reader.list('TemplateUsers', {});
  const usersOf = ({ ref }: Source): Snapshot['templateUsers'][string] =>
    mapFact(groups, (all) =>
      all.flatMap((group) =>
        templatesOf(group)
          .filter((used) => isSameTemplate(used, ref))
          .map(({ version }) => ({ group: group.AutoScalingGroupName ?? '', version })),
      ),
    );
  return { templateUsers: Object.fromEntries(templateSources(snapshot).map((one) => [one.key, usersOf(one)])) };
}

/** With what those versions refer to, so that the recheck can judge them. */
export async function readNewerVersions(reader: Reader, snapshot: Snapshot): Promise<Partial<Snapshot>> {
  const read = await Promise.all(
    templateSources(snapshot)
      .filter(({ ref }) => ref.version !== '$Latest')
      .map(async (source) => {
        const newest = ifKnown(await readLaunchSettings(reader, { ...source.ref, version: '$Latest' }));
        const isNewer = newest && newest.version !== ifKnown(source.settings)?.version;
        return isNewer ? [{ ...source, settings: known(newest) }] : [];
      }),
  );
  const sources = read.flat();
  if (sources.length === 0) return {};
  const theirs = await readReferences(reader, { ...snapshot, launch: { ...snapshot.launch, sources } });
  const kinds = ['images', 'instanceTypes', 'typeZones', 'placementGroups', 'securityGroups', 'keyPairs'] as const;
  return {
    ...Object.fromEntries(kinds.map((kind) => [kind, { ...theirs[kind], ...snapshot[kind] }])),
    newerVersions: Object.fromEntries(sources.map(({ key, settings }) => [key, settings])),
  };
}
