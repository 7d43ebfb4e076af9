import type { Cause } from '../cause.js';
import { countIndexShift } from './count-index-shift.js';
import { desiredCapacityReset } from './desired-capacity-reset.js';
import { setIndexed } from './set-indexed.js';

export const deployCauses: Cause[] = [countIndexShift, desiredCapacityReset, setIndexed];
