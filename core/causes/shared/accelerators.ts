import type { InstanceType } from '../../model/resources.js';

/** The families with whole NVIDIA GPUs, and the GiB of each GPU. They run the same drivers and CUDA code. */
const NVIDIA_MEMORY = new Map(
  Object.entries({
    g3: 8,
    g3s: 8,
    g4dn: 16,
    g5g: 16,
    g5: 22,
    g6: 22,
    gr6: 22,
    g6e: 44,
    g7e: 96,
    p2: 12,
    p3: 16,
    p3dn: 32,
    p4d: 40,
    p4de: 80,
    p5: 80,
    p5e: 141,
    p5en: 141,
    'p6-b200': 179,
    'p6-b300': 268,
  }),
);

function familyOf({ name }: InstanceType): string {
  return name.slice(0, name.indexOf('.'));
}

/**
 * Whether work for the original's accelerators fits on the candidate's. Any other chip, such as
 * AMD's in g4ad or Inferentia, needs a driver or a build of its own, so only its own family serves.
 */
export function hasLikeAccelerators(original: InstanceType, candidate: InstanceType): boolean {
  if (candidate.accelerators < original.accelerators) return false;
  if (familyOf(candidate) === familyOf(original)) return true;
  const [needed, offered] = [original, candidate].map((type) => NVIDIA_MEMORY.get(familyOf(type)));
  return needed !== undefined && offered !== undefined && offered >= needed;
}
