import type { Cause } from '../cause.js';
import { awsTransientError } from './aws-transient-error.js';
import { capacityReservationUnavailable } from './capacity-reservation-unavailable.js';
import { dedicatedHostUnavailable } from './dedicated-host-unavailable.js';
import { insufficientCapacity } from './insufficient-capacity.js';
import { spotCapacityUnavailable } from './spot-capacity-unavailable.js';
import { spotPriceTooLow } from './spot-price-too-low.js';

export const capacityCauses: Cause[] = [
  insufficientCapacity,
  spotCapacityUnavailable,
  spotPriceTooLow,
  capacityReservationUnavailable,
  dedicatedHostUnavailable,
  awsTransientError,
];
