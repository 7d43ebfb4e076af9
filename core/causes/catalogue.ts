import { accessCauses } from './access/index.js';
import { bootCauses } from './boot/index.js';
import { capacityCauses } from './capacity/index.js';
import type { Cause } from './cause.js';
import { deployCauses } from './deploy/index.js';
import { imageCauses } from './image/index.js';
import { templateCauses } from './launch-template/index.js';
import { networkCauses } from './network/index.js';
import { placementCauses } from './placement/index.js';
import { quotaCauses } from './quota/index.js';
import { refreshCauses } from './refresh/index.js';
import { storageCauses } from './storage/index.js';
import { unknown } from './unknown.js';
import { waitCauses } from './waits/index.js';
import { waitRaised } from './waits/wait-raised.js';

/** Every cause. Of two notes that rank the same, the one listed first leads. */
export const CATALOGUE: readonly Cause[] = [
  ...placementCauses,
  ...templateCauses,
  ...imageCauses,
  ...networkCauses,
  ...storageCauses,
  ...accessCauses,
  ...quotaCauses,
  ...capacityCauses,
  ...bootCauses,
  unknown,
  ...waitCauses,
  waitRaised,
  ...refreshCauses,
  ...deployCauses,
];

export function findCause(id: string): Cause | undefined {
  return CATALOGUE.find((cause) => cause.id === id);
}
