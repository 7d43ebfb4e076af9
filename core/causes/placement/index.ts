import type { Cause } from '../cause.js';
import { placementGroupAzConflict } from './placement-group-az-conflict.js';
import { placementGroupNotFound } from './placement-group-not-found.js';
import { placementGroupSpreadLimit } from './placement-group-spread-limit.js';
import { placementGroupTypeUnsupported } from './placement-group-type-unsupported.js';

export const placementCauses: Cause[] = [
  placementGroupTypeUnsupported,
  placementGroupAzConflict,
  placementGroupNotFound,
  placementGroupSpreadLimit,
];
