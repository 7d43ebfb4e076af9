import type { Cause } from '../cause.js';
import { imdsv2Required } from './imdsv2-required.js';
import { keyPairNotFound } from './key-pair-not-found.js';
import { launchTemplateInvalid } from './launch-template-invalid.js';
import { launchTemplateNotFound } from './launch-template-not-found.js';
import { tagKeyInvalidForImds } from './tag-key-invalid-for-imds.js';
import { tagPolicyViolation } from './tag-policy-violation.js';
import { unsupportedConfiguration } from './unsupported-configuration.js';

export const templateCauses: Cause[] = [
  launchTemplateNotFound,
  unsupportedConfiguration,
  launchTemplateInvalid,
  keyPairNotFound,
  tagKeyInvalidForImds,
  tagPolicyViolation,
  imdsv2Required,
];
