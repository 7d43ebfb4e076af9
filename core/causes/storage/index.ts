import type { Cause } from '../cause.js';
import { blockDeviceInvalid } from './block-device-invalid.js';
import { kmsKeyInaccessible } from './kms-key-inaccessible.js';
import { volumeSmallerThanSnapshot } from './volume-smaller-than-snapshot.js';

export const storageCauses: Cause[] = [kmsKeyInaccessible, volumeSmallerThanSnapshot, blockDeviceInvalid];
