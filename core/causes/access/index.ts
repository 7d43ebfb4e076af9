import type { Cause } from '../cause.js';
import { instanceProfileInvalid } from './instance-profile-invalid.js';
import { notAuthorized } from './not-authorized.js';
import { serviceLinkedRoleNotReady } from './service-linked-role-not-ready.js';

export const accessCauses: Cause[] = [instanceProfileInvalid, serviceLinkedRoleNotReady, notAuthorized];
