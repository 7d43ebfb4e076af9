import type { Cause } from '../cause.js';
import { loadBalancerInvalid } from './load-balancer-invalid.js';
import { networkInterfaceInUse } from './network-interface-in-use.js';
import { securityGroupNotFound } from './security-group-not-found.js';
import { securityGroupWrongVpc } from './security-group-wrong-vpc.js';
import { subnetIpsExhausted } from './subnet-ips-exhausted.js';
import { subnetMissing } from './subnet-missing.js';
import { typeNotInAz } from './type-not-in-az.js';

export const networkCauses: Cause[] = [
  subnetMissing,
  securityGroupNotFound,
  securityGroupWrongVpc,
  loadBalancerInvalid,
  networkInterfaceInUse,
  subnetIpsExhausted,
  typeNotInAz,
];
