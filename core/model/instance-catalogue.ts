import packed from './instance-catalogue.json' with { type: 'json' };
import type { InstanceType } from './resources.js';

/** What the sizes of a family mostly share. The file stores each distinct set once. */
export type Traits = Omit<InstanceType, 'name' | 'vcpus' | 'memoryMiB' | 'accelerators' | 'localDiskGB'>;

/** The layout of instance-catalogue.json, which `npm run catalogue` writes. */
export interface PackedCatalogue {
  date: string;
  source: string;
  traits: Traits[];
  /** One "name vCPUs MiB accelerators diskGB traitsIndex" for each type, joined by ";". Unpacked on first use. */
  types: string;
}

const catalogue: PackedCatalogue = packed;

let all: InstanceType[] | undefined;
let byName: Map<string, InstanceType> | undefined;

/** This runs a thousand times as a command starts. Spreads and destructuring would double its time. */
function unpack(row: string): InstanceType {
  const cells = row.split(' ');
  const size = {
    name: cells[0] ?? '',
    vcpus: Number(cells[1]),
    memoryMiB: Number(cells[2]),
    accelerators: Number(cells[3]),
    localDiskGB: Number(cells[4]),
  };
  return Object.assign(size, catalogue.traits[Number(cells[5])]);
}

export function catalogueTypes(): readonly InstanceType[] {
  all ??= catalogue.types.split(';').map(unpack);
  return all;
}

export function catalogueType(name: string): InstanceType | undefined {
  byName ??= new Map(catalogueTypes().map((type) => [type.name, type]));
  return byName.get(name);
}
